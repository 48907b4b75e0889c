/* The `heap` of the JSON report. */
#ifndef REPORT_JSON_HEAP_H
#define REPORT_JSON_HEAP_H

#include "model/tree/calltree.h"
#include "report/json_writer.h"

/* The sites that grow steadily. NULL without a heap over time. */
json_t *json_describe_heap(const CallTree *tree, MetricId metric);

#endif
