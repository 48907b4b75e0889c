/* Every profile in data/, so that a new sample is put through these tests without being named. */
#ifndef TESTS_TRUST_SAMPLES_H
#define TESTS_TRUST_SAMPLES_H

#include "support/fixture.h"

size_t sample_count(void);
const char *sample_path(int index);
/* The format that the sample's directory is named after. */
const Format *format_of_sample(int index);

Text gzipped(Text text);

/* NULL when the bytes are refused. */
const Profile *try_loading(Text bytes);

#endif
