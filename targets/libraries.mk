# What pap takes from each library, for the targets that have no packages of their own. recipe.mk
# builds it. A library has the name of its Debian source package, and:
#
#   .files     the sources that pap needs, in the package; a link error names what to add
#   .flags     for compiling them, in the package's folder
#   .headers   what pap includes, which goes in .folder if it has one
#   .prepare   commands that write the files which the library's own build would, once for all
#              targets
#
# A library's own configuration is not run: its answers are in .flags and config/. Only those in
# BUILT_WHOLE, which ask too much of the system for that, have the commands of their own .build.

SUITE := trixie
USED := libsodium nettle sqlite3 jansson libyaml libcsv readstat librdata zlib bzip2 xz-utils \
	libarchive expat gumbo-parser cmark-gfm gsl sleef $(TARGET_LIBRARIES)

in = $(patsubst %,$(1)/%.c,$(2))
windows = $(if $(filter windows,$(PAP_TARGET)),$(1),$(2))
x86 = $(if $(filter x86_64,$(PROCESSOR)),$(1),$(2))

libsodium.files = $(addprefix src/libsodium/,sodium/*.c randombytes/randombytes.c \
	randombytes/sysrandom/*.c crypto_verify/sodium/*.c crypto_hash/sha256/cp/*.c \
	crypto_hash/sha512/cp/*.c crypto_auth/hmacsha256/*.c crypto_generichash/*.c \
	crypto_generichash/blake2b/ref/*.c crypto_shorthash/*.c \
	crypto_shorthash/siphash24/ref/shorthash_siphash24_ref.c crypto_sign/*.c \
	crypto_sign/ed25519/*.c crypto_sign/ed25519/ref10/*.c \
	crypto_core/ed25519/ref10/*.c crypto_core/salsa/ref/*.c \
	crypto_core/hsalsa20/ref2/*.c crypto_box/*.c crypto_box/curve25519xsalsa20poly1305/*.c \
	crypto_secretstream/*/*.c crypto_core/hchacha20/*.c \
	crypto_secretbox/crypto_secretbox_easy.c crypto_secretbox/xsalsa20poly1305/*.c \
	crypto_scalarmult/curve25519/*.c crypto_scalarmult/curve25519/ref10/*.c \
	crypto_onetimeauth/poly1305/*.c crypto_onetimeauth/poly1305/*/*.c \
	crypto_stream/chacha20/*.c crypto_stream/chacha20/*/*.c crypto_stream/salsa20/*.c \
	crypto_stream/salsa20/*/*.c crypto_stream/xsalsa20/*.c crypto_pwhash/argon2/*.c \
	crypto_pwhash/scryptsalsa208sha256/*.c crypto_pwhash/scryptsalsa208sha256/*/*.c)
libsodium.flags = -Isrc/libsodium/include/sodium -DCONFIGURED=1 -DNATIVE_LITTLE_ENDIAN \
	-DSODIUM_STATIC -DHAVE_WEAK_SYMBOLS=1 -DHAVE_INLINE_ASM -fno-strict-aliasing -fwrapv \
	$(if $(filter wasm32,$(PROCESSOR)),-UHAVE_INLINE_ASM,-DHAVE_TI_MODE) \
	$(call windows,-UHAVE_WEAK_SYMBOLS,-DHAVE_POSIX_MEMALIGN) \
	$(if $(filter static macos,$(PAP_TARGET)),-DHAVE_MMAP -DHAVE_MLOCK -DHAVE_MPROTECT \
		-DHAVE_SYS_MMAN_H -DHAVE_PTHREAD) \
	$(call x86,-DHAVE_CPUID -DHAVE_MMINTRIN_H -DHAVE_EMMINTRIN_H -DHAVE_PMMINTRIN_H \
		-DHAVE_TMMINTRIN_H -DHAVE_SMMINTRIN_H)
libsodium.headers = src/libsodium/include/sodium.h src/libsodium/include/sodium
define libsodium.prepare
cp builds/msvc/version.h src/libsodium/include/sodium
sed -i '1i #define SODIUM_STATIC 1' src/libsodium/include/sodium/export.h
endef

nettle.files = sha256.c sha256-compress-n.c write-be32.c
nettle.headers = sha2.h nettle-types.h version.h
nettle.folder = nettle
define nettle.prepare
sed 's/@MAJOR_VERSION@/3/; s/@[A-Z_]*@/0/' version.h.in >version.h
endef

sqlite3.files = sqlite3.c
sqlite3.flags = -Os -DSQLITE_ENABLE_FTS5 -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_OMIT_DEPRECATED \
	-DSQLITE_DEFAULT_MEMSTATUS=0 -DHAVE_USLEEP $(if $(filter wasm,$(PAP_TARGET)),-DSQLITE_THREADSAFE=0)
sqlite3.headers = sqlite3.h
define sqlite3.prepare
make -s -f Makefile.linux-gcc TOP=. BCC=cc sqlite3.c >/dev/null
endef

jansson.files = src/*.c
jansson.flags = -Isrc -DHAVE_STDINT_H -DHAVE_UNISTD_H -DHAVE_FCNTL_H -DHAVE_SYS_STAT_H \
	-DHAVE_OPEN -DHAVE_CLOSE -DHAVE_READ -DUSE_URANDOM -DUSE_WINDOWS_CRYPTOAPI \
	-DHAVE_ATOMIC_BUILTINS
jansson.headers = src/jansson.h src/jansson_config.h
define jansson.prepare
sed 's/@json_inline@/inline/; s/@json_[a-z_]*@/1/' src/jansson_config.h.in >src/jansson_config.h
: >src/jansson_private_config.h
endef

libyaml.files = $(call in,src,api reader scanner parser loader writer emitter dumper)
libyaml.flags = -Iinclude -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 -DYAML_VERSION_PATCH=5 \
	-DYAML_VERSION_STRING=\"0.2.5\"
libyaml.headers = include/yaml.h
define libyaml.prepare
sed -i '1i #define YAML_DECLARE_STATIC 1' include/yaml.h
endef

libcsv.files = libcsv.c
libcsv.headers = csv.h

readstat.files = src/*.c src/sas/*.c src/spss/*.c src/stata/*.c
readstat.flags = -DHAVE_ZLIB
readstat.headers = src/readstat.h

librdata.files = $(call in,src,rdata_bits rdata_error rdata_io_unistd rdata_parser rdata_read)
# ReadStat has functions of the same names.
librdata.flags = -DHAVE_ZLIB -DHAVE_BZIP2 -DHAVE_LZMA $(foreach name,machine_is_little_endian \
	$(addprefix byteswap,2 4 8 _float _double),-D$(name)=rdata_$(name))
librdata.headers = src/rdata.h
librdata.folder = rdata

zlib.files = adler32.c compress.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c \
	uncompr.c zutil.c
zlib.headers = zlib.h zconf.h

bzip2.files = blocksort.c bzlib.c compress.c crctable.c decompress.c huffman.c randtable.c
bzip2.headers = bzlib.h
define bzip2.prepare
sed -i 's/^#ifdef _WIN32/#if 0/' bzlib.h
endef

xz-utils.files = $(call in,src/liblzma,$(addprefix common/,common auto_decoder alone_decoder \
	block_decoder block_header_decoder block_util filter_common filter_decoder \
	filter_flags_decoder index_hash stream_decoder stream_flags_common stream_flags_decoder \
	vli_decoder vli_size) check/check check/crc32_fast check/crc64_fast check/sha256 \
	lz/lz_decoder lzma/lzma_decoder lzma/lzma2_decoder)
xz-utils.flags = -Isrc/common $(addprefix -Isrc/liblzma/,api common check lz lzma rangecoder \
	simple delta) -DHAVE_STDBOOL_H -DHAVE_STDINT_H -DHAVE_INTTYPES_H -DHAVE_DECODERS \
	-DHAVE_DECODER_LZMA1 -DHAVE_DECODER_LZMA2 -DHAVE_CHECK_CRC32 -DHAVE_CHECK_CRC64 \
	-DHAVE_CHECK_SHA256 -DHAVE_VISIBILITY=0
xz-utils.headers = src/liblzma/api/lzma.h src/liblzma/api/lzma
define xz-utils.prepare
sed -i '1i #define LZMA_API_STATIC 1' src/liblzma/api/lzma.h
endef

libarchive.files = $(patsubst %,libarchive/archive_%.c,acl check_magic cryptor entry entry_sparse \
	entry_xattr hmac ppmd8 random rb read read_add_passphrase read_open_memory \
	read_support_filter_bzip2 read_support_filter_gzip read_support_filter_xz \
	read_support_format_raw read_support_format_zip string string_sprintf util virtual write \
	write_set_format write_set_format_zip write_set_passphrase $(call windows,windows))
libarchive.flags = -DPLATFORM_CONFIG_H=\"libarchive.h\"
libarchive.headers = libarchive/archive.h libarchive/archive_entry.h
define libarchive.prepare
sed -i '1i #define LIBARCHIVE_STATIC 1' libarchive/archive.h libarchive/archive_entry.h
sed -i 's/^#ifdef __APPLE__/#if 0/' libarchive/archive_cryptor_private.h libarchive/archive_hmac_private.h
sed -i '/^\t{ ARCHIVE_FORMAT_/{/_ZIP,/!d}; /^\t*archive_write_set_format_.* },$$/d' libarchive/archive_write_set_format.c
endef

expat.files = $(call in,expat/lib,xmlparse xmlrole xmltok xcs \
	$(call windows,random_rand_s,random_dev_urandom))
expat.flags = -DBYTEORDER=1234 -DXML_NS -DXML_DTD -DXML_GE=1 -DXML_CONTEXT_BYTES=1024 \
	$(call windows,,-DXML_DEV_URANDOM)
expat.headers = expat/lib/expat.h expat/lib/expat_external.h
define expat.prepare
: >expat/lib/expat_config.h
endef

gumbo-parser.files = src/*.c
gumbo-parser.headers = src/gumbo.h src/tag_enum.h

cmark-gfm.files = $(call in,src,arena blocks buffer cmark cmark_ctype footnotes houdini_href_e \
	houdini_html_e houdini_html_u html inlines iterator linked_list map node plugin references \
	registry render scanners syntax_extension utf8) extensions/*.c
cmark-gfm.flags = -Isrc -Iextensions
cmark-gfm.headers = src/cmark-gfm*.h extensions/cmark-gfm-core-extensions.h
define cmark-gfm.prepare
sed 's/#cmakedefine/#define/' src/config.h.in >src/config.h
sed 's/@[A-Z_]*@/0/g' src/cmark-gfm_version.h.in >src/cmark-gfm_version.h
echo '#define CMARK_GFM_EXPORT' >src/cmark-gfm_export.h
endef

gsl.files = blas/blas.c cblas/[cdisz]*.c cblas/xerbla.c complex/math.c \
	$(call in,block,init) \
	$(call in,cdf,beta binomial chisq chisqinv fdist gamma gammainv gauss gaussinv tdist tdistinv) \
	$(call in,eigen,symmv) \
	$(call in,err,error stream) \
	$(call in,integration,glfixed) \
	$(call in,interpolation,cspline interp spline) \
	$(call in,linalg,cholesky condest householder invtri symmtd tridiag trimult) \
	$(call in,matrix,copy init rowcol submatrix swap view) \
	$(call in,qrng,inline qrng sobol) \
	$(call in,randist,beta binomial chisq exponential gamma gauss gausszig tdist) \
	$(call in,roots,brent convergence fsolver) \
	$(call in,sort,sortvec) \
	$(call in,specfunc,beta elementary erfc exp expint gamma gamma_inc log psi trig zeta) \
	$(call in,statistics,mad mean median quantiles select variance) \
	$(call in,sys,coerce fdiv infnan) \
	$(call in,vector,copy init oper subvector view)
gsl.flags = -DHAVE_INLINE -DHAVE_EXIT_SUCCESS_AND_FAILURE -DHAVE_IEEE_COMPARISONS \
	$(addprefix -DHAVE_DECL_,ACOSH ASINH ATANH EXPM1 FREXP HYPOT ISFINITE ISINF ISNAN LDEXP LOG1P)
gsl.headers = gsl_*.h */gsl_*.h
gsl.folder = gsl
define gsl.prepare
sed '/^#undef/d' config.h.in >config.h
endef

# For the `cinz` functions of base/sleef.h. Some have code of their own, and some share the usual one's.
sleef.files = src/libm/rempitab.c $(call x86,src/common/common.c) \
	$(patsubst %,src/libm/*_%.c,PUREC_SCALAR $(call x86,AVX AVX512FNOFMA))
sleef.flags = -Isrc/common -Isrc/arch -DDORENAME -DENABLE_BUILTIN_MATH -DSLEEF_STATIC_LIBS \
	-fno-trapping-math -fno-math-errno -fno-strict-aliasing
$(foreach kind,own shared,$(eval sleef.flags.$(kind)_AVX = -mavx) \
	$(eval sleef.flags.$(kind)_AVX512FNOFMA = -mavx512f))
sleef.headers = src/libm/sleef.h
define sleef.prepare
cd src/libm
cc -o rename mkrename.c
: >sleef-config.h
for isa in PUREC_SCALAR AVX AVX512FNOFMA; do
    printf '#define ENABLE_%s\n#include "sleefsimddp.c"\n' $$isa >shared_$$isa.c
    printf '#define DETERMINISTIC\n#include "shared_%s.c"\n' $$isa >own_$$isa.c
done
./rename cinz_ 1 1 purec >renamepurec_scalar.h
./rename cinz_ 4 8 avx >renameavx.h
./rename cinz_ 8 16 avx512fnofma >renameavx512fnofma.h
exec >sleef.h
echo '#define SLEEF_STATIC_LIBS'
sed 's/@SLEEF_VERSION_MAJOR@/3/; s/@[A-Z_]*@/0/' sleeflibm_header.h.org.in
./rename cinz_ 1 1 double float int32_t int32_t __STDC__ purec
./rename cinz_ 4 8 __m256d __m256 __m128i 'struct { __m128i x, y; }' __AVX__ avx
./rename cinz_ 8 16 __m512d __m512 __m256i __m512i __AVX512F__ avx512fnofma
cat sleeflibm_footer.h.org
endef

# musl's own allocator is slow with threads.
mimalloc.files = src/static.c
mimalloc.flags = -Iinclude -DMI_MALLOC_OVERRIDE -DMI_LIBC_MUSL=1 -fno-builtin-malloc
mimalloc.headers = include/mimalloc.h

CONFIGURE = ./configure --host=$(TRIPLE) --prefix=$(OUT) --disable-shared --disable-dependency-tracking

define libmicrohttpd.build
$(CONFIGURE) --disable-https --disable-doc --disable-examples --disable-tools --disable-curl \
	--disable-bauth --disable-dauth --disable-postprocessor --disable-httpupgrade --disable-epoll
make -C src/microhttpd install
make -C src/include install
endef

define mbedtls.build
make -C library GEN_FILES= libmbedcrypto.a libmbedx509.a libmbedtls.a
mkdir -p $(OUT)/lib
cp library/*.a $(OUT)/lib
cp -R include/mbedtls include/psa $(OUT)/include
endef

define curl.build
PKG_CONFIG=false $(CONFIGURE) --with-mbedtls=$(OUT) --without-ca-bundle --without-ca-path \
	$(addprefix --without-,zlib brotli zstd libpsl libidn2 nghttp2 librtmp) \
	$(addprefix --disable-,ftp file ldap ldaps rtsp dict telnet tftp pop3 imap smb smtp gopher mqtt \
		ipfs websockets manual docs ntlm cookies netrc alt-svc hsts doh)
make -C lib install
make -C include install
endef

# Where the system has libcurl, only its headers are needed.
curl.headers = include/curl
