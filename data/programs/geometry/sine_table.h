// The costly header: every file that includes it computes the table again while compiling.
#pragma once

struct SineTable {
    double values[360];
};

constexpr SineTable make_sine_table()
{
    SineTable table{};
    for (int degrees = 0; degrees < 360; degrees++) {
        const double x = degrees * 3.141592653589793 / 180;
        double term = x;
        for (int n = 2; n < 200; n += 2) {
            table.values[degrees] += term;
            term *= -x * x / (n * (n + 1));
        }
    }
    return table;
}

inline constexpr SineTable sines = make_sine_table();

inline long times_sine(long length, int degrees)
{
    return static_cast<long>(static_cast<double>(length) * sines.values[degrees % 360]);
}
