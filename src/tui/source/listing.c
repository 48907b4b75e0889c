#include "tui/source/listing.h"

#include "model/name.h"

#include <ctype.h>
#include <unistd.h>

/* The `run` of `app::Worker::run(int)`. Empty for a name that its source need not spell. */
static Text last_identifier(Text name)
{
    name = name_without_parameters(name);
    size_t start = name.length;
    while (start && (isalnum((unsigned char)name.at[start - 1]) || name.at[start - 1] == '_'))
        start--;
    return text_after(name, start);
}

/* Go numbers its closures, as in `main.func1`, so a name that ends in a digit proves nothing. */
static bool may_define(const SourceFile *file, Text function)
{
    const Text word = last_identifier(function);
    return !word.length || is_digit(word.at[word.length - 1]) ||
           memmem(file->text.at, file->text.count, word.at, word.length);
}

static char *shown_path(const char *path)
{
    char *here = getcwd(NULL, 0);
    Text rest = text_of(path);
    const bool is_beneath = here && text_skip(&rest, here) && text_skip(&rest, "/");
    free(here);
    return string_copy(is_beneath ? rest.at : path);
}

/* Returns the file, or one without text in place of a guess that is plainly wrong. */
static const SourceFile *describe_file(Listing *listing, const SourceFile *file, Text function)
{
    static const SourceFile no_file = {0};
    const bool is_found = file->lines.count && (!file->is_guess || may_define(file, function));
    listing->caption = is_found ? shown_path(file->path) : string_copy(file->name);
    if (!*file->name)
        listing->caveat = string_copy("The profile names no source file for this.");
    else if (!is_found)
        listing->caveat = string_format("Not found; try --source-path DIR: %s", file->name);
    else if (file->is_guess)
        listing->caveat = string_format("Matched by its base name only: %s", file->name);
    return is_found ? file : &no_file;
}

static bool has_cost(const RowCosts *costs, size_t row)
{
    for (MetricId column = 0; column < costs->totals.width; column++) {
        if (row_cost(costs, row, column).total > 0)
            return true;
    }
    return false;
}

static void add_line(Listing *listing, const SourceFile *file, uint32_t line, uint32_t costs)
{
    ARRAY_PUSH(&listing->rows, (ListingRow){.kind = LISTING_LINE,
                                            .costs = costs,
                                            .file = file,
                                            .line = line,
                                            .text = source_line(file, line)});
}

static void list_own_file(Listing *listing, const SourceFile *file, const LineTable *table,
                          StringId name)
{
    for (uint32_t line = 1; line <= file->lines.count; line++)
        add_line(listing, file, line, NONE);
    const size_t whole_file = listing->rows.count;
    for (uint32_t row = 0; row < table->lines.count; row++) {
        const Place place = table->lines.at[row];
        if (place.file != name || !has_cost(&table->costs, row))
            continue;
        if (place.line && place.line <= whole_file)
            listing->rows.at[place.line - 1].costs = row;
        else
            add_line(listing, file, place.line, row);
    }
}

/* Where the place of definition is unknown, the first line with a cost stands in. */
static size_t first_row(const Listing *listing, uint32_t line, const SourceFile *file)
{
    if (line && line <= file->lines.count)
        return line - 1;
    for (size_t row = 0; row < listing->rows.count; row++) {
        if (listing->rows.at[row].costs != NONE)
            return row;
    }
    return 0;
}

Listing listing_of_source(const CallTree *tree, FunctionId id, SourceFiles *files,
                          const Directories *directories)
{
    const Symbols *symbols = tree->symbols;
    const Function *function = &symbols->functions.at[id];
    const Grouping grouping = tree->query.grouping;
    if (grouping == GROUP_BY_FILE || grouping == GROUP_BY_MODULE)
        return (Listing){
            .caption = string_copy(""),
            .caveat = string_format("Source is shown for a function, and these rows are %ss.",
                                    grouping_name(grouping))};
    LineTable *table = line_table_new(tree, id);
    /* A format may know the file of every line, and not that of the function. */
    const StringId own =
        function->file || !table->lines.count ? function->file : table->lines.at[0].file;
    Listing listing = {.is_scaled = table->is_scaled};
    const SourceFile *file =
        describe_file(&listing, source_files_open(files, symbols_text(symbols, own), directories),
                      function_name(symbols, id));
    list_own_file(&listing, file, table, own);
    listing.start = first_row(&listing, function->line, file);

    StringId latest = own;
    for (uint32_t row = 0; row < table->lines.count; row++) {
        const Place place = table->lines.at[row];
        if (place.file == own || !has_cost(&table->costs, row))
            continue;
        if (place.file != latest) {
            file = source_files_open(files, symbols_text(symbols, place.file), directories);
            const Text name = text_of(file->path ? file->path : file->name);
            ARRAY_PUSH(&listing.rows,
                       (ListingRow){.kind = LISTING_HEADING, .costs = NONE, .text = name});
        }
        latest = place.file;
        add_line(&listing, file, place.line, row);
    }
    listing.costs = table->costs;
    table->costs = (RowCosts){0};
    line_table_free(table);
    return listing;
}

void listing_clear(Listing *listing)
{
    ARRAY_FREE(&listing->rows);
    row_costs_free(&listing->costs);
    free(listing->caption);
    free(listing->caveat);
    dict_free(&listing->texts);
    *listing = (Listing){0};
}

double listing_weight(const Listing *listing, const Profile *profile, size_t row, MetricId metric)
{
    const uint32_t costs = listing->rows.at[row].costs;
    return row_cost(&listing->costs, costs, metric).total +
           row_cost(&listing->costs, costs, profile_base_column(profile, metric)).total;
}
