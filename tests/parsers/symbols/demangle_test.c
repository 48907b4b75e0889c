#include "parsers/symbols/demangle.h"

#include "support/fixture.h"

static const char *readable(const char *symbol)
{
    Buffer name = {0};
    const char *result =
        demangle(&name, text_of(symbol)) ? keep_string(text_copy(buffer_text(&name))) : symbol;
    ARRAY_FREE(&name);
    return result;
}

static const struct {
    const char *symbol, *name;
} symbols[] = {
    {"_ZN4mill5grindEi@plt", "mill::grind(int)@plt"},
    {"_ZdlPv@@GLIBCXX_3.4", "operator delete(void*)@@GLIBCXX_3.4"},
    {"libmill.so`_ZN4mill5grindEi", "libmill.so`mill::grind(int)"},
    {"_D4mill5grindFiZv", "mill.grind(int)"},
    {"_Dmain", "D main"},
    {"camlMill__grind_fine_271", "Mill.grind_fine"},
    {"camlStdlib__List__map_88", "Stdlib.List.map"},
    {"camlStdlib__List.map_88", "Stdlib.List.map"},
    {"_camlMill$grind_5", "Mill.grind"},
    {"camlMill__grind__twice_5", "Mill.grind__twice"},
    {"camlMill__$3e$3e$3d_17", "Mill.>>="},
    {"camlMill__fun_903", "Mill.fun_903"},
    {"camlMill__entry", "Mill.entry"},
    {"base_GHCziBase_zpzp_info", "GHC.Base.++"},
    {"ghczmprim_GHCziTuple_Z3T_con_info", "GHC.Tuple.(,,)"},
    {"millzm0zi1_Mill_grindzufinezq_info", "Mill.grind_fine'"},
    {"Main_zdwgo_info$def", "Main.$wgo"},
    {"Main_sizze_info", "Main.size"},
    {"MillziStone_sat_s2Xy_info", "Mill.Stone.sat_s2Xy"},
    {"MillziStone_z3bbU_entry", "Mill.Stone.λ"},
};

TEST_EACH(symbols_become_names, COUNT_OF(symbols))
{
    ck_assert_str_eq(readable(symbols[_i].symbol), symbols[_i].name);
}

static const char *const plain_names[] = {
    "SSL_get_info",
    "ossl_X509_get_info",
    "Main_loop_entry",
    "Main_get_user_info",
    "Gzip_header_info",
    "caml_alloc_2",
    "camlCase_2",
    "camlFoo__bar",
    "_DYNAMIC",
    "_D3DCompile",
    "_Run",
    "_Zero",
    "memcpy@plt",
    "read@@GLIBC_2.2.5",
    "user@host",
    "@",
};

TEST_EACH(names_of_c_stay, COUNT_OF(plain_names))
{
    ck_assert_str_eq(readable(plain_names[_i]), plain_names[_i]);
}

TEST(local_functions_of_one_name_stay_apart_in_ocaml)
{
    ck_assert_str_eq(
        stacks_of(load_text("camlM__loop_1;camlM__loop_2;camlM__loop_1 1\n"), "samples"),
        "M.loop;M.loop_2;M.loop 1\n");
}

static const char *repeated(const char *start, const char *part, int times, const char *end)
{
    Buffer text = {0};
    buffer_set(&text, text_of(start));
    while (times--)
        buffer_append(&text, text_of(part));
    buffer_append(&text, text_of(end));
    buffer_string(&text);
    return keep_string(text.at);
}

TEST(a_long_template_is_demangled)
{
    ck_assert_str_eq(readable(repeated("_Z1fI", "5Stage", 300, "Evv")),
                     repeated("void f<", "Stage, ", 299, "Stage>()"));
}

TEST(symbols_that_would_exhaust_the_stack_stay)
{
    const char *const symbols_too_deep[] = {
        repeated("_Z1f", "P", 8000, "i"),
        repeated("_Z1f", "P", 500000, "i"),
        repeated("_Z1fIiEv", "1aIRT_E", 1100, ""),
        repeated("_D1fF", "P", 500000, "iZv"),
    };
    for (size_t i = 0; i < COUNT_OF(symbols_too_deep); i++)
        ck_assert_ptr_eq(readable(symbols_too_deep[i]), symbols_too_deep[i]);
}
