/* Recordings in which no binary exists, so that each frame is named after its mapping. */
#ifndef TESTS_SUPPORT_MAPPED_TAPE_H
#define TESTS_SUPPORT_MAPPED_TAPE_H

#include "support/recording.h"

enum { A = 0x1000, B = 0x2000, C = 0x3000, PAGE = 0x1000 };

/* The program `app`, with a page of `a` at A and one of `b` at B. */
Tape *mapped_tape(void);
/* The same, with two samples in each round. */
Tape *busy_tape(int rounds);
/* The folded stacks, with "a" for "[unknown in a]". */
const char *modules_of(const Profile *profile, const char *metric);

#endif
