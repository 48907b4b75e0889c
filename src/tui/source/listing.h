/* A function's source or machine code as rows of text, with the cost of each. */
#ifndef TUI_SOURCE_LISTING_H
#define TUI_SOURCE_LISTING_H

#include "model/tree/line_table.h"
#include "tui/source/source_file.h"

typedef enum { LISTING_HEADING, LISTING_LINE, LISTING_INSTRUCTION } ListingKind;

typedef struct {
    ListingKind kind;
    uint32_t costs; /* A row of the listing's costs, or NONE. */
    const SourceFile *file;
    uint32_t line;
    uint64_t address;
    Text text;
} ListingRow;

/* Starts zeroed. */
typedef struct {
    ARRAY(ListingRow) rows;
    FunctionId function;
    RowCosts costs;
    bool is_scaled;     /* As in a LineTable. */
    char *caption;      /* The file that was opened, or else the one that the profile names. */
    char *caveat;       /* Why text is missing or may be wrong; or NULL. */
    size_t start;       /* The row at which the function starts. */
    int address_digits; /* 0 without instructions. */
    Dict texts;         /* What rows point into, besides the files. */
} Listing;

/* The whole of the function's file, then its lines in other files. Where a file is not here, only
 * the lines that cost something are listed. */
Listing listing_of_source(const CallTree *tree, FunctionId id, SourceFiles *files,
                          const Directories *directories);
void listing_clear(Listing *listing);

/* A row's total, plus the base's in a comparison. */
double listing_weight(const Listing *listing, const Profile *profile, size_t row, MetricId metric);

#endif
