#include "base/memory.h"
#include "cli/program.h"

int main(int count, char **arguments)
{
    memory_tune();
    return (int)program_run(count, arguments);
}
