// Prices batches of orders. With -DAFTER, Catalog::find regresses to a linear search,
// fraud_score is new and legacy_checksum is gone.
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace shop
{

struct Product {
    unsigned id, cents;
};

struct Order {
    unsigned product, quantity;
};

class Catalog
{
  public:
    explicit Catalog(unsigned size) : products(size)
    {
        for (unsigned id = 0; id < size; id++)
            products[id] = {id, 100 + id * 37 % 9000};
    }

    const Product &find(unsigned id) const
    {
        const Product *first = products.data();
#ifdef AFTER
        while (first->id < id)
            first++;
#else
        for (size_t count = products.size(); count > 1; count -= count / 2)
            if (first[count / 2].id <= id)
                first += count / 2;
#endif
        return *first;
    }

  private:
    std::vector<Product> products;
};

#ifdef AFTER
unsigned fraud_score(const Order &order)
{
    unsigned score = order.product;
    for (unsigned rule = 1; rule < 40; rule++)
        score = (score * 31 + order.quantity) % (rule + 1000);
    return score;
}
#else
unsigned legacy_checksum(const Order &order)
{
    unsigned sum = order.product;
    for (int bit = 0; bit < 64; bit++)
        sum = sum >> 1 ^ (sum & 1) * 0xedb88320;
    return sum;
}
#endif

template <unsigned Months> unsigned long with_interest(unsigned long cents)
{
    for (unsigned month = 0; month < Months; month++)
        cents += cents / 240;
    return cents;
}

bool validate(const Order &order)
{
#ifdef AFTER
    return fraud_score(order) != 0;
#else
    return legacy_checksum(order) != 0;
#endif
}

unsigned long price(const Catalog &catalog, const Order &order)
{
    return with_interest<120>(catalog.find(order.product).cents * order.quantity);
}

std::vector<Order> read_batch(unsigned seed, unsigned products)
{
    std::vector<Order> batch;
    for (int i = 0; i < 2000; i++) {
        seed = seed * 1664525 + 1013904223;
        batch.push_back({(seed >> 8) % products, 1 + seed % 5});
    }
    return batch;
}

unsigned long settle(const Catalog &catalog, const std::vector<Order> &batch)
{
    unsigned long total = 0;
    for (const Order &order : batch)
        if (validate(order))
            total += price(catalog, order);
    return total;
}

// Leaks on purpose, for the heap profilers.
char *print_receipt(unsigned long total)
{
    constexpr size_t size = 1024;
    char *receipt = new char[size];
    std::snprintf(receipt, size, "%lu cents", total);
    return receipt;
}

} // namespace shop

int main(int argc, char **argv)
{
    constexpr unsigned products = 1500;
    const shop::Catalog catalog(products);
    for (int batches = argc > 1 ? std::atoi(argv[1]) : 1; batches > 0; batches--)
        std::puts(shop::print_receipt(shop::settle(catalog, shop::read_batch(batches, products))));
}
