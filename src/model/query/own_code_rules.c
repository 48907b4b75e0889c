#include "model/query/own_code_rules.h"

#include "base/memory.h"

const OwnerRule owner_rules[] = {
    {CLUE_PATH, OWNER_PACKAGE,
     "*site-packages* *dist-packages* *node_modules/* */pkg/mod/* *@v0.* *@v1.* *@v2.* *@v3.* "
     "*/.cargo/* */cargo/registry/* */gems/* */.cabal/* */.stack/* */.opam/* */.conan* */vcpkg* "
     "vendor/* */vendor/* third_party/* */third_party/* */_deps/*"},
    {CLUE_PATH, OWNER_RUNTIME,
     "node:* <frozen* <built-in* <internal:* <cfunc> */lib/python2* */lib/python3* "
     "*/lib64/python3* "
     "*\\Lib\\* */lib/ruby/* /rustc/* /rust/deps/* */.rustup/* /usr/local/go/* /usr/lib/go-* "
     "*/include/c++/* */lib/gcc/* */lib/clang/* */libstdc++-v3/* */sysdeps/* /usr/lib/jvm/* "
     "libraries/base/* libraries/ghc-* resource://* chrome://* "
     /* Valgrind keeps only the base names of libstdc++'s headers. */
     "stl_* new_allocator.h alloc_traits.h basic_string.* vector.tcc hashtable_policy.h"},
    {CLUE_PATH, OWNER_PACKAGE,
     "/usr/include/* /usr/lib* /usr/bin/* /usr/sbin/* /usr/share/* /usr/src/debug/* "
     "/usr/local/include/* /usr/local/lib* /lib/* /lib64/* /bin/* /sbin/* /nix/store/* "
     "/opt/homebrew/* /System/* C:\\Windows\\*"},

    {CLUE_BASE_NAME, OWNER_RUNTIME,
     "[kernel* [guest* [vdso* [vsyscall] [native] vmlinux* *.ko ld-linux* ld-2.* ld-musl* libc.so* "
     "libc-2.* libm.so* libm-2.* libpthread* libdl.so* libdl-2.* librt.so* libstdc++* libc++* "
     "libgcc_s* libgomp* libgfortran* libasan* libtsan* libsystem_* libdyld* dyld libobjc* "
     "ntdll.dll kernel32.dll ucrtbase.dll vgpreload_* libheaptrack* node libnode* libuv.* "
     "python python2 python2.* python3 python3.* libpython* ruby libruby* perl libperl* java "
     "libjvm.* libjava.* libjli.* libcoreclr.* libHS* "
     "stl_* new_allocator.h alloc_traits.h basic_string.* char_traits.h hashtable_policy.h "
     "vector.tcc "
     /* GHC's cost centres for itself. */
     "MAIN GC SYSTEM PROFILING IDLE"},
    {CLUE_BASE_NAME, OWNER_PACKAGE,
     "libz.* libzstd.* liblzma.* libbz2.* libssl.* libcrypto.* libcurl.* libsqlite3.* libpq.* "
     "libgmp.* libffi.* libpcre* libicu* libxml2.* libglib-* libgobject-* libQt* libboost_* "
     "libprotobuf* libtcmalloc* libjemalloc* libmimalloc* libtbb* libopenblas* libblas* libmkl_*"},

    {CLUE_NAME, OWNER_RUNTIME,
     /* C, C++ and Rust. Names with two underscores are reserved for the implementation. */
     "__* _M_* _S_* _IO_* _dl_* _int_* _start start_thread clone clone3 malloc calloc realloc free "
     "cfree "
     "*@plt std::* <std::* core::* <core::* alloc::* <alloc::* "
     /* The JVM and .NET. */
     "java.* java/* javax.* javax/* jdk.* jdk/* sun.* sun/* com.sun.* com/sun/* kotlin.* kotlin/* "
     "scala.* scala/* clojure.* clojure/* *$$Lambda* System.* Microsoft.* "
     /* OCaml, and the packages that come with GHC. */
     "caml_* Stdlib.* GHC.* Foreign.* Numeric.* Control.Monad.* Control.Exception.* "
     "Control.Concurrent.* Control.DeepSeq.* Data.Array.* Data.Binary.* Data.ByteString.* "
     "Data.Fixed.* Data.Foldable.* Data.Functor.* Data.IntMap.* Data.IntSet.* Data.List.* "
     "Data.Map.* Data.OldList.* Data.Sequence.* Data.Set.* Data.Text.* Data.Time.* "
     "Data.Typeable.* Text.Parsec.* Text.ParserCombinators.* Text.Printf.* Text.Read.* stg_*"},
    {CLUE_NAME, OWNER_PACKAGE,
     "boost::* absl::* Eigen::* fmt::* folly::* google::* nlohmann::* tbb::* hashbrown::* rayon* "
     "serde* tokio::* golang.org/* google.golang.org/* org.apache.* org/apache/* org.eclipse.* "
     "org/eclipse/* org.hibernate.* org/hibernate/* org.junit.* org/junit/* org.springframework.* "
     "org/springframework/* io.netty.* io/netty/* com.fasterxml.* com/fasterxml/* "
     "com.google.common.* com/google/common/* Data.Aeson.* Data.HashMap.* Data.Vector.*"},
    {CLUE_INTERPRETER, OWNER_RUNTIME, "v8::* Builtins_* _PyEval_* PyEval_* vm_exec*"},

    {CLUE_GO_ROOT, OWNER_RUNTIME,
     "archive bufio bytes cmp compress container context crypto database debug embed encoding "
     "errors expvar flag fmt go hash html image index internal io iter log maps math mime net os "
     "path plugin reflect regexp runtime slices sort strconv strings sync syscall testing text "
     "time "
     "type unicode unique weak"},

    {CLUE_PYTHON_MODULE, OWNER_RUNTIME,
     "_collections_abc _markupbase _sysconfigdata* _threading_local _py* _strptime _weakrefset abc "
     "argparse ast asyncio base64 bisect calendar "
     "codecs collections contextvars bz2 lzma numbers opcode operator pdb pstats reprlib sched "
     "secrets shlex timeit concurrent configparser contextlib copy copyreg cProfile csv ctypes "
     "dataclasses datetime decimal difflib dis email encodings enum fnmatch fractions functools "
     "genericpath gettext glob gzip hashlib heapq hmac html http importlib inspect ipaddress json "
     "linecache locale logging mimetypes multiprocessing os pathlib pickle pkgutil platform "
     "posixpath pprint queue random re runpy selectors shutil site socket socketserver sqlite3 "
     "sre_* ssl statistics string subprocess sysconfig tarfile tempfile textwrap threading "
     "tokenize tomllib "
     "traceback types typing unittest urllib uuid warnings weakref wsgiref xml zipfile zoneinfo"},
    {CLUE_PYTHON_MODULE, OWNER_PACKAGE,
     "_pytest aiohttp anyio asgiref boto3 botocore celery click django fastapi flask gevent "
     "gunicorn httpx jinja2 markupsafe matplotlib numpy pandas PIL pluggy psycopg* pydantic* redis "
     "requests rest_framework scipy sklearn sqlalchemy sqlparse starlette tensorflow torch tornado "
     "transformers urllib3 uvicorn werkzeug yaml"},
};

const size_t owner_rule_count = COUNT_OF(owner_rules);
