/* The binaries that a profile of bare addresses names. Each is opened once, and only if it is the
 * one that was profiled: another build would give names that are plausible and wrong. */
#ifndef PARSERS_SYMBOLS_BINARY_SET_H
#define PARSERS_SYMBOLS_BINARY_SET_H

#include "parsers/symbols/symboliser.h"

/* A stretch of a file in a process's memory. All but the path may be unknown, and are then zero. */
typedef struct {
    Text path;
    Text build_id; /* In hexadecimal. */
    uint64_t inode;
    uint64_t start, end, offset;
} MappedFile;

/* Starts zeroed. */
typedef struct {
    Dict keys;
    ARRAY(Symboliser *) symbolisers; /* By key; NULL for a binary that cannot be used. */
    Dict absent;                     /* The names of those. */
} BinarySet;

/* A location that the profile has, by its id. */
static inline Location known_location(const Import *import, LocationId id)
{
    return import->profile->locations.all.at[id];
}

/* NULL when the binary is not here. The set keeps the symboliser. */
Symboliser *binary_set_open(BinarySet *set, Import *import, const MappedFile *file);
/* The location of an address in the process. NO_LOCATION when the binary is not here. */
LocationId binary_set_locate(BinarySet *set, Import *import, const MappedFile *file,
                             uint64_t address);
/* Tells the user which binaries were not here, if any. */
void binary_set_warn(const BinarySet *set, Import *import);
void binary_set_free(BinarySet *set);

#endif
