#include "model/query/own_code.h"

#include "model/name.h"
#include "model/package.h"
#include "model/query/own_code_rules.h"

/* One pattern of a rule. */
typedef struct {
    Text text;
    bool is_open_before, is_open_after;
    Owner owner;
} Sign;

typedef ARRAY(Sign) Signs;

/* A text is tried only against the signs that can match its first character. */
enum { INITIALS = 32 };

typedef struct {
    const Symbols *symbols;
    Signs signs[CLUE_COUNT][INITIALS];
    /* By string, since many functions share a file or a binary. */
    uint8_t *path_owner_plus_one;
    bool is_go, runs_scripts;
} Judge;

static size_t initial_of(Text text)
{
    return text.length ? (uint8_t)*text.at % INITIALS : 0;
}

static void read_rules(Judge *judge)
{
    for (const OwnerRule *rule = owner_rules; rule < owner_rules + owner_rule_count; rule++) {
        for (Text rest = text_of(rule->patterns); rest.length;) {
            Sign sign = {.text = text_take_word(&rest), .owner = rule->owner};
            sign.is_open_before = text_skip(&sign.text, "*");
            sign.is_open_after = text_skip_suffix(&sign.text, "*");
            for (size_t initial = 0; initial < INITIALS; initial++) {
                if (sign.is_open_before || initial == initial_of(sign.text))
                    ARRAY_PUSH(&judge->signs[rule->clue][initial], sign);
            }
        }
    }
}

static bool sign_matches(const Sign *sign, Text text)
{
    const Text wanted = sign->text;
    if (text.length < wanted.length)
        return false;
    if (sign->is_open_before && sign->is_open_after)
        return memmem(text.at, text.length, wanted.at, wanted.length) != NULL;
    if (sign->is_open_before)
        text = text_after(text, text.length - wanted.length);
    else if (sign->is_open_after)
        text = text_first(text, wanted.length);
    return *text.at == *wanted.at && text_equals(text, wanted);
}

static Owner owner_by(const Judge *judge, Clue clue, Text text)
{
    const Signs *signs = &judge->signs[clue][initial_of(text)];
    ARRAY_EACH (sign, signs) {
        if (sign_matches(sign, text))
            return sign->owner;
    }
    return OWNER_USER;
}

static Owner owner_of_path(const Judge *judge, StringId string)
{
    uint8_t *known = &judge->path_owner_plus_one[string];
    if (!*known) {
        const Text path = symbols_text(judge->symbols, string);
        Owner owner = owner_by(judge, CLUE_PATH, path);
        if (!path_is_script(path)) {
            owner = MAX(owner, owner_by(judge, CLUE_BASE_NAME, text_base_name(path)));
        } else if (owner == OWNER_USER && text_ends(path, ".py") && !text_starts(path, "/")) {
            Text module = path_package(path);
            text_skip_suffix(&module, ".py");
            owner = owner_by(judge, CLUE_PYTHON_MODULE, module);
        }
        *known = (uint8_t)(owner + 1);
    }
    return (Owner)(*known - 1);
}

/* Users install their programs too, so where one lies counts only for code that has no source. */
static Owner owner_of_binary(const Judge *judge, StringId binary, const Function *function)
{
    const Owner owner = owner_of_path(judge, binary);
    const Text path = symbols_text(judge->symbols, binary);
    if (owner == OWNER_USER || !function->file || text_find(path, ".so"))
        return owner;
    return owner_by(judge, CLUE_BASE_NAME, text_base_name(path));
}

/* What profilers make up, and code that they could not name. */
static bool is_nobodys(Text name)
{
    return name_is_bookkeeping(name) || text_starts(name, "0x") || text_starts(name, "<built-in") ||
           text_starts(name, "<method '") || text_starts(name, "<function ") ||
           text_ends(name, "[c function]");
}

static Owner owner_of_name(const Judge *judge, Text name, Text file)
{
    if (judge->is_go && (!file.length || path_is_go(file))) {
        /* Only the runtime's assembly has names without a package. */
        const Text root = text_first(name, strcspn(name.at, "./:"));
        if (root.length < name.length ? owner_by(judge, CLUE_GO_ROOT, root) != OWNER_USER
                                      : text_ends(file, ".s"))
            return OWNER_RUNTIME;
    }
    /* A full path that no rule knows is the user's, even for a specialisation of std::hash. */
    if (text_starts(file, "/") || path_is_script(file))
        return OWNER_USER;
    if (text_starts(name, "operator new") || text_starts(name, "operator delete"))
        return OWNER_RUNTIME;
    name = name_without_return_type(name);
    return MAX(owner_by(judge, CLUE_NAME, name), owner_by(judge, CLUE_INTERPRETER, name));
}

static Owner owner_of(const Judge *judge, FunctionId id)
{
    const Function *function = &judge->symbols->functions.at[id];
    const Text name = function_name(judge->symbols, id);
    const Text file = function_file(judge->symbols, id);
    const bool is_native = !file.length && (!function->module ||
                                            text_is(function_module(judge->symbols, id), "[jit]"));
    if (function->is_idle || (is_native && judge->runs_scripts) ||
        (!file.length && is_nobodys(name)))
        return OWNER_RUNTIME;
    /* A script is judged by its path alone, since its module is just the runtime that compiled it.
     */
    if (path_is_script(file))
        return owner_of_path(judge, function->file);
    const Owner by_place = MAX(owner_of_path(judge, function->file),
                               owner_of_binary(judge, function->module, function));
    return by_place == OWNER_RUNTIME ? by_place : MAX(by_place, owner_of_name(judge, name, file));
}

/* True when scripts' functions have their files as a rule, so that one without is no script's. A
 * folded export gives a file only where names repeat. */
static bool scripts_have_files(const Symbols *symbols)
{
    enum { MOST_PER_UNIQUE_NAME = 4 };
    uint32_t *uses = symbols_count_names(symbols);
    size_t named = 0, unique = 0;
    ARRAY_EACH (function, &symbols->functions) {
        if (!function->anonymous && path_is_script(symbols_text(symbols, function->file))) {
            named++;
            unique += uses[function->name] == 1;
        }
    }
    free(uses);
    return unique && named <= unique * MOST_PER_UNIQUE_NAME;
}

/* Some clues hold only in one language: `io.Copy` is Go's, but `io.shop.Cart.add` is not. */
static void find_languages(Judge *judge)
{
    bool has_interpreter = false;
    for (FunctionId id = 0; id < symbols_count(judge->symbols); id++) {
        const Text name = function_name(judge->symbols, id);
        const Text file = function_file(judge->symbols, id);
        judge->is_go |= text_ends(file, ".go") || text_is(name, "runtime.goexit") ||
                        text_is(name, "runtime.main");
        /* Python's profilers give all its own functions a file. */
        has_interpreter |=
            text_ends(file, ".py") || owner_by(judge, CLUE_INTERPRETER, name) != OWNER_USER;
    }
    judge->runs_scripts = has_interpreter && scripts_have_files(judge->symbols);
}

static Owner *find_owners(const Profile *profile)
{
    const Symbols *symbols = profile->symbols;
    Judge judge = {.symbols = symbols,
                   .path_owner_plus_one = NEW(uint8_t, dict_count(&symbols->strings))};
    read_rules(&judge);
    find_languages(&judge);
    Owner *owners = NEW(Owner, symbols_count(symbols));
    for (FunctionId id = 0; id < symbols_count(symbols); id++)
        owners[id] = owner_of(&judge, id);
    /* A module is often only a base name, while a location has the binary's whole path. */
    ARRAY_EACH (location, &profile->locations.all) {
        const Function *function = &symbols->functions.at[location->function];
        if (location->binary && owners[location->function] == OWNER_USER)
            owners[location->function] = owner_of_binary(&judge, location->binary, function);
    }
    for (Clue clue = 0; (int)clue < CLUE_COUNT; clue++) {
        for (size_t initial = 0; initial < INITIALS; initial++)
            ARRAY_FREE(&judge.signs[clue][initial]);
    }
    free(judge.path_owner_plus_one);
    return owners;
}

/* A few functions always escape the rules, so the user's code must be on more than a few stacks. */
static bool has_own_program(const Stacks *stacks, const Owner *owners)
{
    enum { STACKS_PER_OWN_STACK = 100 };
    bool *passes = NEW(bool, stacks->all.count);
    const size_t enough = (stacks->all.count + STACKS_PER_OWN_STACK - 1) / STACKS_PER_OWN_STACK;
    size_t count = 0;
    for (StackId stack = 1; stack < stacks->all.count && count < enough; stack++) {
        passes[stack] = passes[stack_parent(stacks, stack)] ||
                        owners[stack_function(stacks, stack)] == OWNER_USER;
        count += passes[stack];
    }
    free(passes);
    return count >= enough;
}

bool *own_code_find(const Profile *profile)
{
    Owner *owners = find_owners(profile);
    const Owner farthest = has_own_program(&profile->stacks, owners) ? OWNER_USER : OWNER_PACKAGE;
    bool *is_own = NEW(bool, symbols_count(profile->symbols));
    for (FunctionId id = 0; id < symbols_count(profile->symbols); id++)
        is_own[id] = owners[id] <= farthest;
    free(owners);
    return is_own;
}

bool *own_code_find_runtime(const Profile *profile)
{
    Owner *owners = find_owners(profile);
    bool *is_runtime = NEW(bool, symbols_count(profile->symbols));
    for (FunctionId id = 0; id < symbols_count(profile->symbols); id++)
        is_runtime[id] = owners[id] == OWNER_RUNTIME;
    free(owners);
    return is_runtime;
}

static Text home_of(const Symbols *symbols, FunctionId function)
{
    const Text package = function_package(symbols, function);
    if (package.length)
        return text_starts(package, "/") ? text_base_name(package) : package;
    const Text file = text_base_name(function_file(symbols, function));
    return file.length ? file : name_namespace(function_name(symbols, function));
}

static int compare_counts(const void *left, const void *right, void *counts)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    const uint32_t *count = counts;
    return count[a] != count[b] ? ORDER(count[b], count[a]) : ORDER(a, b);
}

void own_code_describe(Buffer *into, const Symbols *symbols, const bool *is_own, size_t most_named)
{
    Dict homes = {0};
    IdArray counts = {0};
    IdArray order = {0};
    for (FunctionId id = 0; id < symbols_count(symbols); id++) {
        if (!is_own[id])
            continue;
        const Text home = home_of(symbols, id);
        const uint32_t index = dict_intern(&homes, home.length ? home : text_of("[no module]"));
        if (index >= counts.count) {
            ARRAY_PUSH(&counts, 1);
            ARRAY_PUSH(&order, index);
        } else {
            counts.at[index]++;
        }
    }
    ARRAY_SORT(&order, compare_counts, counts.at);
    for (size_t i = 0; i < MIN(order.count, most_named); i++)
        buffer_format(into, "%s%s", i ? ", " : "", dict_text(&homes, order.at[i]).at);
    if (order.count > most_named)
        buffer_format(into, " and %zu more", order.count - most_named);
    if (!order.count)
        buffer_append(into, text_of("none found"));
    dict_free(&homes);
    ARRAY_FREE(&counts);
    ARRAY_FREE(&order);
}
