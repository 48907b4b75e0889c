#include "parsers/input/storage.h"

InputStorage storage_new(size_t capacity)
{
    return (InputStorage){NEW_UNSET(char, capacity + INPUT_PADDING), capacity};
}

void storage_keep(InputStorage *storage, Text unread, size_t room)
{
    const size_t needed = unread.length + room;
    const bool is_in_place = unread.at == storage->bytes;
    if (needed > storage->capacity && is_in_place) {
        storage->capacity = MAX(storage->capacity * 2, needed);
        storage->bytes = memory_resize(storage->bytes, storage->capacity + INPUT_PADDING, 1);
    } else if (needed > storage->capacity) {
        const InputStorage larger = storage_new(needed);
        memcpy(larger.bytes, unread.at, unread.length);
        free(storage->bytes);
        *storage = larger;
    } else if (!is_in_place) {
        memmove(storage->bytes, unread.at, unread.length);
    }
}
