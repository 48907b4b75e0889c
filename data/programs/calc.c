/* Evaluates a long expression many times. The parser is a cycle; power() calls itself. */
#include <stdio.h>
#include <stdlib.h>

enum { MODULUS = 1000003, TERMS = 200 };

static unsigned long parse_sum(const char **text);

static unsigned long multiply(unsigned long a, unsigned long b)
{
    unsigned long product = 0;
    for (; b; b >>= 1, a = a * 2 % MODULUS)
        if (b & 1)
            product = (product + a) % MODULUS;
    return product;
}

static unsigned long power(unsigned long base, unsigned long exponent)
{
    if (exponent == 0)
        return 1;
    unsigned long half = power(base, exponent / 2);
    unsigned long square = multiply(half, half);
    return exponent & 1 ? multiply(square, base) : square;
}

static unsigned long parse_number(const char **text)
{
    unsigned long value = 0;
    while (**text >= '0' && **text <= '9')
        value = (value * 10 + (unsigned long)(*(*text)++ - '0')) % MODULUS;
    return value;
}

static unsigned long parse_atom(const char **text)
{
    if (**text != '(')
        return parse_number(text);
    ++*text;
    unsigned long value = parse_sum(text);
    ++*text;
    return value;
}

static unsigned long parse_product(const char **text)
{
    unsigned long value = parse_atom(text);
    while (**text == '*' || **text == '^') {
        char operation = *(*text)++;
        unsigned long operand = parse_atom(text);
        value = operation == '*' ? multiply(value, operand) : power(value, operand);
    }
    return value;
}

static unsigned long parse_sum(const char **text)
{
    unsigned long value = parse_product(text);
    while (**text == '+') {
        ++*text;
        value = (value + parse_product(text)) % MODULUS;
    }
    return value;
}

static unsigned long checksum(const char *text)
{
    unsigned long hash = 0;
    while (*text)
        hash = (hash * 31 + (unsigned char)*text++) % MODULUS;
    return hash;
}

static void write_expression(char *out)
{
    for (int i = 0; i < TERMS; i++)
        out += sprintf(out, "(%d+(%d*(7+%d)))^%d+", i * 7919, i * 104729, i, i % 13);
    sprintf(out, "1");
}

int main(int argc, char **argv)
{
    static char expression[TERMS * 64];
    unsigned long total = 0;

    write_expression(expression);
    for (long rounds = argc > 1 ? atol(argv[1]) : 1; rounds > 0; rounds--) {
        const char *text = expression;
        total += parse_sum(&text) + checksum(expression);
    }
    printf("%lu\n", total);
    return 0;
}
