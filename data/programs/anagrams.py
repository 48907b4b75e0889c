"""Groups made-up words into anagram classes and sorts them with a recursive merge sort."""


def spell(number: int) -> str:
    return "".join("aeinorst"[int(digit)] for digit in f"{number:o}")


def make_words(count: int) -> list[str]:
    return [spell(n * 7919 % 262144) for n in range(count)]


def signature(word: str) -> str:
    return "".join(sorted(word))


def group_anagrams(words: list[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for word in words:
        groups.setdefault(signature(word), []).append(word)
    return groups


def merge(left: list[str], right: list[str]) -> list[str]:
    merged: list[str] = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


def merge_sort(words: list[str]) -> list[str]:
    if len(words) < 2:
        return words
    middle = len(words) // 2
    return merge(merge_sort(words[:middle]), merge_sort(words[middle:]))


def main() -> None:
    groups = group_anagrams(merge_sort(make_words(150_000)))
    print(len(groups), "classes")


if __name__ == "__main__":
    main()
