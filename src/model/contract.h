/* What every importer, merge and snapshot must leave true of a profile. Checking it takes a pass
 * over everything, so only the sanitized tests and the fuzzer do: they define CHECK_CONTRACTS. */
#ifndef MODEL_CONTRACT_H
#define MODEL_CONTRACT_H

#include "model/profile.h"

void profile_assert_contract(const Profile *profile);

#endif
