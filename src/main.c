#include "cli/program.h"

int main(int count, char **arguments)
{
    return (int)program_run(count, arguments);
}
