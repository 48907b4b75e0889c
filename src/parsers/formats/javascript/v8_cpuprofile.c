/* V8's .cpuprofile: a tree of nodes, and the node and time of each sample. */
#include "parsers/core/format.h"

#include "parsers/formats/javascript/v8_cpu.h"

static void read_cpuprofile(Import *import)
{
    Scripts scripts = {0};
    V8Cpu cpu = {.nodes.scripts = &scripts};
    v8_cpu_read(import, &cpu);
    v8_cpu_import(import, &cpu);
    v8_cpu_free(&cpu);
    scripts_free(&scripts);
}

const Format v8_cpuprofile_format = {
    .id = "v8-cpuprofile",
    .description = "V8 CPU profile, from node --cpu-prof, Deno or Chrome",
    .json_marks = {"nodes.callFrame", "profile.nodes.callFrame", "result.profile.nodes.callFrame",
                   "head.hitCount", "head.children.hitCount"},
    .read_json = read_cpuprofile,
};
