/* `perf record --threads` writes a directory that is one recording, not a set of them. */
#ifndef PARSERS_FORMATS_PERF_PERF_DATA_H
#define PARSERS_FORMATS_PERF_PERF_DATA_H

/* The file by which to read such a directory, for the caller to free. NULL for any other path. */
char *perf_data_of_directory(const char *directory);

#endif
