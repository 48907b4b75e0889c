#include "trust/samples.h"

#include <glob.h>

#define ZLIB_CONST
#include <zlib.h>

static Paths paths;

size_t sample_count(void)
{
    static glob_t found;
    if (found.gl_pathc || glob("data/{*,*/*}/*", GLOB_BRACE | GLOB_MARK, NULL, &found) != 0)
        return paths.count;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const Text path = text_of(found.gl_pathv[i]);
        if (!text_ends(path, "/") && !text_starts(path, "data/programs/"))
            ARRAY_PUSH(&paths, path.at);
    }
    return paths.count;
}

const char *sample_path(int index)
{
    return paths.at[index];
}

const Format *format_of_sample(int index)
{
    Text path = text_of(sample_path(index));
    text_skip(&path, "data/");
    text_skip(&path, "written/");
    const Format *format = format_find(keep_string(text_copy(text_take_until(&path, '/'))));
    ck_assert_msg(format, "%s is in no format's directory", sample_path(index));
    return format;
}

const Profile *try_loading(Text bytes)
{
    Error error = {0};
    Origin origin = {.name = "test", .fd = -1, .error = &error};
    Profile *profile = load_input(input_from_text(&origin, bytes), NULL);
    ck_assert(!profile == (error.message != NULL));
    error_clear(&error);
    return keep_profile(profile);
}

Text gzipped(Text text)
{
    enum { GZIP_HEADER = 16 };
    z_stream stream = {.next_in = (const Bytef *)text.at, .avail_in = (uInt)text.length};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + GZIP_HEADER, MAX_MEM_LEVEL, 0);
    stream.avail_out = (uInt)deflateBound(&stream, text.length);
    Bytef *packed = stream.next_out = keep(NEW_UNSET(Bytef, stream.avail_out), free);
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return (Text){(const char *)packed, stream.total_out};
}
