#include "parsers/symbols/frame_name.h"

#include "support/fixture.h"

/* The parts are "NAME|FILE|LINE:COLUMN|EXECUTING LINE". */
static const struct {
    const char *text, *parts;
} frames[] = {
    {"JS:^read /my app/a.js:12:7", "read|/my app/a.js|12:7|0"},
    {"JS:*'get size file:///a.mjs:3:1", "get size|/a.mjs|3:1|0"},
    {"JS:~ node:internal/main:1:1", "|node:internal/main|1:1|0"},
    {"LazyCompile:*read a.js:12", "read|a.js|12:0|0"},
    {"LazyCompile:read native array.js:5", "read native|array.js|5:0|0"},
    {"JS:+read", "read||0:0|0"},
    {"py::Mill.grind:/srv/a.py", "Mill.grind|/srv/a.py|0:0|0"},
    {"load (<frozen importlib._bootstrap>:488)", "load|<frozen importlib._bootstrap>|0:0|488"},
    {"load (C:\\Program Files (x86)\\a.py:4)", "load|C:\\Program Files (x86)\\a.py|0:0|4"},
    {"load (a.py)", "load|a.py|0:0|0"},
    {"block in each - /srv/a.rb:8", "block in each|/srv/a.rb|0:0|8"},
    {"sleep [c function] - (unknown)", "sleep [c function]||0:0|0"},
    {"C:\\srv\\a.py:<module>:20", "<module>|C:\\srv\\a.py|0:0|20"},
    {"byte[]_[k]", "byte[]||0:0|0"},
};

TEST_EACH(frames_are_taken_apart, COUNT_OF(frames))
{
    const FrameName frame = frame_name_of_folded(text_of(frames[_i].text));
    ck_assert_str_eq(keep_string(string_format("%.*s|%.*s|%u:%u|%u", TEXT_ARGS(frame.name),
                                               TEXT_ARGS(frame.file), frame.line, frame.column,
                                               frame.executing_line)),
                     frames[_i].parts);
    ck_assert(!frame.is_in_kernel);
}

static const char *const whole_names[] = {
    "JS::Call(JSContext*)",
    "py::object::attr",
    "Script:main",
    "thread (0x7F3A)",
    "job (12:30)",
    "a - b",
    "host:port:80",
    "f(a.py:3)",
    "_[j]",
    "table_[x]",
};

TEST_EACH(other_names_stay_whole, COUNT_OF(whole_names))
{
    ck_assert(text_is(frame_name_of_folded(text_of(whole_names[_i])).name, whole_names[_i]));
}
