#include "base/file_set.h"

typedef struct {
    uint64_t device, inode;
} Identity;

static Text bytes_of(const Identity *identity)
{
    return (Text){(const char *)identity, sizeof *identity};
}

bool file_set_add(Dict *files, const struct stat *status)
{
    const uint32_t known = dict_count(files);
    return dict_intern(files, bytes_of(&(Identity){status->st_dev, status->st_ino})) == known;
}

bool file_set_has(const Dict *files, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           dict_find(files, bytes_of(&(Identity){status.st_dev, status.st_ino})) != NONE;
}
