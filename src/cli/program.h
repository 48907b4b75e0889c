/* The program from its arguments to its exit status: it wires the command line to the loader,
 * and the loader to the screen or a report. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

typedef enum { STATUS_SUCCESS, STATUS_FAILURE, STATUS_USAGE, STATUS_GREW } Status;

Status program_run(int count, char **arguments);

#endif
