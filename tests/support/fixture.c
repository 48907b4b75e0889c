#include "support/fixture.h"

#include "model/tree/label_table.h"
#include "model/tree/line_table.h"

#include "parsers/input/ahead.h"
#include "parsers/input/decode.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    void *object;
    void (*release)(void *);
} Kept;

static ARRAY(Kept) kept;

/* Check runs each test in a process of its own. */
static void release_all(void)
{
    while (kept.count) {
        const Kept last = ARRAY_POP(&kept);
        last.release(last.object);
    }
    ARRAY_FREE(&kept);
}

void *keep(void *object, void (*release)(void *))
{
    if (!kept.count)
        atexit(release_all);
    ARRAY_PUSH(&kept, (Kept){object, release});
    return object;
}

const char *keep_string(char *string)
{
    return keep(string, free);
}

static void release_profile(void *profile)
{
    profile_free(profile);
}

Profile *keep_profile(Profile *profile)
{
    return keep(profile, release_profile);
}

static Profile *try_bytes(Text bytes, Error *error)
{
    Origin origin = {.name = "test", .fd = -1, .error = error};
    return load_input(input_from_text(&origin, bytes), NULL);
}

Profile *load_bytes(Text bytes)
{
    Error error = {0};
    Profile *profile = try_bytes(bytes, &error);
    ck_assert_msg(profile, "%s", error.message);
    return keep_profile(profile);
}

Profile *load_text(const char *text)
{
    return load_bytes(text_of(text));
}

Profile *load_file(const char *path)
{
    Error error = {0};
    Profile *profile = load_joined(&(Paths){&path, 1, 1}, NULL, JOIN_FILES, NULL, &error);
    ck_assert_msg(profile, "%s", error.message);
    return keep_profile(profile);
}

Profile *load_file_on_two_threads(const char *path)
{
    const size_t before = ahead_batches_filled();
    Profile *profile = load_file(path);
    ck_assert_msg(ahead_batches_filled() > before, "no second thread read %s", path);
    return profile;
}

const char *refusal_of_bytes(Text bytes)
{
    Error error = {0};
    ck_assert_msg(!keep_profile(try_bytes(bytes, &error)), "the input was accepted");
    return keep_string(error.message);
}

const char *refusal_of(const char *text)
{
    return refusal_of_bytes(text_of(text));
}

Text file_bytes(const char *path)
{
    Error error = {0};
    Origin origin = {.name = path, .fd = open(path, O_RDONLY), .is_regular = true, .error = &error};
    ck_assert_msg(origin.fd >= 0, "cannot open %s", path);
    Input *input = decode_compression(input_from_fd(&origin));
    Text bytes = input_take_rest(input);
    bytes.at = keep_string(text_copy(bytes));
    input_free(input);
    close(origin.fd);
    ck_assert_msg(!error.message, "%s", error.message);
    return bytes;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_directory(void *path)
{
    enum { OPEN_DIRECTORIES = 8 };
    nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    free(path);
}

const char *scratch_pipe(Text bytes, int *writer)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], bytes.at, bytes.length), (ssize_t)bytes.length);
    *writer = ends[1];
    return keep_string(string_format("/dev/fd/%d", ends[0]));
}

const char *scratch_file(const char *name, const char *contents)
{
    static const char *directory;
    if (!directory) {
        directory = keep(mkdtemp(string_copy(P_tmpdir "/flametop-test-XXXXXX")), remove_directory);
        ck_assert_ptr_nonnull(directory);
    }
    char *path = keep(string_format("%s/%s", directory, name), free);
    for (char *slash = path + strlen(directory); (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    if (contents) {
        FILE *file = fopen(path, "w");
        ck_assert(file && fputs(contents, file) >= 0 && fclose(file) == 0);
    }
    return path;
}

static void release_tree(void *tree)
{
    calltree_free(tree);
}

const CallTree *tree_of(const Profile *profile, const Query *query)
{
    static const Query plain;
    Error error = {0};
    CallTree *tree = calltree_new(profile, query ? query : &plain, &error);
    ck_assert_msg(tree, "%s", error.message);
    return keep(tree, release_tree);
}

static void release_table(void *table)
{
    table_free(table);
}

const Table *table_of(const CallTree *tree)
{
    return keep(table_new(tree), release_table);
}

static void release_blame(void *object)
{
    Blame *blame = object;
    Noise *noise = blame->noise;
    blame_free(blame);
    noise_free(noise);
    free(noise);
    free(blame);
}

Blame *blame_of(const CallTree *tree)
{
    Blame *blame = NEW(Blame, 1);
    blame->noise = NEW(Noise, 1);
    blame->noise->tree = tree;
    return keep(blame, release_blame);
}

MetricId metric_of(const Profile *profile, const char *name)
{
    const MetricId metric = profile_find_metric(profile, text_of(name));
    ck_assert_msg(metric != NONE, "no metric %s", name);
    return metric;
}

FunctionId function_of(const Profile *profile, const char *name)
{
    FunctionId found = NONE;
    for (FunctionId function = 0; function < symbols_count(profile->symbols); function++) {
        if (text_is(function_name(profile->symbols, function), name)) {
            ck_assert_msg(found == NONE, "several functions are named %s", name);
            found = function;
        }
    }
    ck_assert_msg(found != NONE, "no function %s", name);
    return found;
}

static const char *keep_buffer(Buffer *buffer)
{
    buffer_string(buffer);
    return keep_string(buffer->at);
}

size_t thread_count(const Profile *profile)
{
    IdArray threads = profile_label_values(profile, KEY_THREAD);
    keep(threads.at, free);
    return threads.count;
}

Text thread_name(const Profile *profile, size_t index)
{
    IdArray threads = profile_label_values(profile, KEY_THREAD);
    keep(threads.at, free);
    ck_assert_uint_lt(index, threads.count);
    return profile_text(profile, threads.at[index]);
}

const char *lines_of_tree(const CallTree *tree, const char *function, const char *metric)
{
    const FunctionId id = function_of(tree->profile, function);
    LineTable *table = line_table_new(tree, id);
    Buffer text = {0};
    for (size_t row = 0; row < table->lines.count; row++) {
        const Place place = table->lines.at[row];
        const Cost cost = row_cost(&table->costs, row, metric_of(tree->profile, metric));
        if (cost.total == 0)
            continue;
        if (place.file != tree->symbols->functions.at[id].file)
            buffer_format(&text, "%s:", profile_text(tree->profile, place.file).at);
        buffer_format(&text, "%u %.15g %.15g\n", place.line, cost.self, cost.total);
    }
    line_table_free(table);
    return keep_buffer(&text);
}

const char *lines_of(const Profile *profile, const char *function, const char *metric)
{
    return lines_of_tree(tree_of(profile, NULL), function, metric);
}

Sample sample_at(const Profile *profile, size_t index)
{
    SAMPLES_EACH (sample, &profile->samples) {
        if (!index--)
            return *sample;
    }
    ck_abort_msg("the profile has only %zu samples", profile->samples.count);
}

double grand_total(const Profile *profile, const char *metric)
{
    return profile_total(profile, metric_of(profile, metric));
}

static Cost cost_of(const Profile *profile, const char *function, const char *metric)
{
    const Table *table = table_of(tree_of(profile, NULL));
    return table_costs(table, function_of(profile, function))[metric_of(profile, metric)];
}

double self_of(const Profile *profile, const char *function, const char *metric)
{
    return cost_of(profile, function, metric).self;
}

double total_of(const Profile *profile, const char *function, const char *metric)
{
    return cost_of(profile, function, metric).total;
}

Text written(Writer *write, const CallTree *tree, MetricId metric)
{
    char *bytes = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&bytes, &length);
    write(out, &(Report){.tree = tree, .metric = metric});
    ck_assert_int_eq(fclose(out), 0);
    return (Text){keep_string(bytes), length};
}

static int compare_lines(const void *a, const void *b, void *context)
{
    (void)context;
    return text_compare(*(const Text *)a, *(const Text *)b);
}

static const char *sorted_lines(Text text)
{
    ARRAY(Text) lines = {0};
    for (Text rest = text, line; text_take_line(&rest, &line);)
        ARRAY_PUSH(&lines, line);
    ARRAY_SORT(&lines, compare_lines, NULL);
    Buffer sorted = {0};
    ARRAY_EACH (line, &lines)
        buffer_format(&sorted, "%.*s\n", TEXT_ARGS(*line));
    ARRAY_FREE(&lines);
    return keep_buffer(&sorted);
}

const char *stacks_of_tree(const CallTree *tree, MetricId metric)
{
    return sorted_lines(written(write_folded, tree, metric));
}

const char *stacks_of(const Profile *profile, const char *metric)
{
    return stacks_of_tree(tree_of(profile, NULL), metric_of(profile, metric));
}

const char *label_totals_of(const Profile *profile, const char *key, const char *metric)
{
    LabelTables tables = label_tables_of_tree(tree_of(profile, NULL));
    Buffer text = {0};
    ARRAY_EACH (table, &tables.keys) {
        for (size_t row = 0;
             text_is(profile_text(profile, table->key), key) && row < table->values.count; row++)
            buffer_format(&text, "%s %.15g\n", profile_text(profile, table->values.at[row]).at,
                          matrix_get(&table->totals, row, metric_of(profile, metric)));
    }
    label_tables_free(&tables);
    return sorted_lines(text_of(keep_buffer(&text)));
}

const char *warnings_of(const Profile *profile)
{
    Buffer lines = {0};
    ARRAY_EACH (warning, &profile->warnings)
        buffer_format(&lines, "%s\n", *warning);
    return keep_buffer(&lines);
}

const char *random_folded(Random *random)
{
    enum { MOST_STACKS = 40, MOST_FRAMES = 9, FUNCTIONS = 8, MOST_SAMPLES = 1000 };
    Buffer text = {0};
    for (uint32_t stacks = 1 + random_below(random, MOST_STACKS); stacks; stacks--) {
        for (uint32_t frames = 2 + random_below(random, MOST_FRAMES - 1); frames; frames--)
            buffer_format(&text, "%c%c", 'a' + random_below(random, FUNCTIONS),
                          frames > 1 ? ';' : ' ');
        buffer_format(&text, "%u\n", 1 + random_below(random, MOST_SAMPLES));
    }
    return keep_buffer(&text);
}
