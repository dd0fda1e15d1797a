# build.sh drives this file. `make SANITIZE=1` builds with ASan and UBSan, in build/sanitize,
# `make FUZZ=1 fuzzers` adds libFuzzer, in build/fuzz, and `make COVERAGE=1` gcov, in build/coverage.

BUILD := build
CFLAGS ?= -O2 -g
LUA ?= lua5.4
PREFIX ?= /usr/local

SANITIZER_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

ifdef SANITIZE
BUILD := build/sanitize
CFLAGS := $(SANITIZER_FLAGS)
endif

# Unlike gcc, clang does not define the macro by which the heap knows of ASan.
# The depth of the stack varies with its address, and would make each run take other inputs.
ifdef FUZZ
BUILD := build/fuzz
CC := clang
CFLAGS := $(SANITIZER_FLAGS) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth -D__SANITIZE_ADDRESS__
endif

ifdef COVERAGE
BUILD := build/coverage
CFLAGS := -Og --coverage -Wl,--wrap=_exit,--wrap=kill
COVERAGE_SOURCES := t/coverage/endings.c
endif

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
CORE_FLAGS := -std=c11 -I. $(WARNINGS) $(CPPFLAGS)
LUA_FLAGS := $(CORE_FLAGS) $(shell pkg-config --cflags lua5.4)

# Loading shared libraries would take longer than many whole runs do.
CORE_LIBRARIES := -Wl,-Bstatic -lyaml -lfyaml -lcrypto -lcrypt -lpcre2-8 -lutf8proc -lz -Wl,-Bdynamic -lm
# libedit needs libbsd, whose getentropy must not replace that of libc.
LUA_LIBRARIES := -lc -Wl,-Bstatic -llua5.4 -lunistring -ledit -ltinfo -lbsd -Wl,-Bdynamic $(CORE_LIBRARIES)

files = $(sort $(shell find $(1) -name '$(2)'))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

CORE_OBJECTS := $(call objects,$(call files,core,*.c) $(COVERAGE_SOURCES))
LUA_OBJECTS := $(call objects,$(call files,lua,*.c)) $(BUILD)/stdlib.o
STDLIB := $(filter-out stdlib/tools/% stdlib/host/%,$(call files,stdlib,*.*))

.PHONY: install all c-tests fuzzers tidy
.DELETE_ON_ERROR:
.SECONDARY:

# The program

all: $(BUILD)/gitops-lua

$(BUILD)/gitops-lua: $(LUA_OBJECTS) $(CORE_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LUA_LIBRARIES)

# Only lua/ is given Lua's headers.
$(BUILD)/lua/%.o: lua/%.c
	@mkdir -p $(@D)
	$(CC) $(LUA_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CORE_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# This also writes $(BUILD)/definitions/ and $(BUILD)/api.md.
$(BUILD)/stdlib/api.lua: $(call files,stdlib,*.lua)
	@rm -rf $(BUILD)/definitions && mkdir -p $(@D) $(BUILD)/definitions
	$(LUA) stdlib/tools/api/init.lua $(BUILD) $(filter-out stdlib/tools/%,$^)

$(BUILD)/stdlib.c: stdlib/tools/embed.lua $(STDLIB) $(BUILD)/stdlib/api.lua
	$(LUA) $^ >$@

$(BUILD)/stdlib.o: $(BUILD)/stdlib.c lua/embedded.h
	$(CC) $(CORE_FLAGS) $(CFLAGS) -c -o $@ $<

# Installing

# The log names each archive, for the packages' notices. It also takes the linker's warnings of
# name lookups and dlopen, which the libraries hold and the program does not reach.
DYNAMIC := -Wl,-Bdynamic
$(BUILD)/static/gitops-lua: $(LUA_OBJECTS) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -static-pie -s -Wl,--trace -o $@ $^ $(filter-out $(DYNAMIC),$(LUA_LIBRARIES)) \
	  >$(@D)/link.log 2>&1 || { cat $(@D)/link.log; false; }

# The shell reads these two from the environment, so that a path may hold any character.
export DESTDIR PREFIX
PROGRAM ?= $(BUILD)/gitops-lua
SHARE := "$$DESTDIR$$PREFIX"/share
print_to = install -D -m 644 /dev/null $(SHARE)/$(2) && $(PROGRAM) $(1) >$(SHARE)/$(2)

install: $(PROGRAM)
	install -D -m 755 $(PROGRAM) "$$DESTDIR$$PREFIX"/bin/gitops-lua
	$(call print_to,man,man/man1/gitops-lua.1)
	$(call print_to,completion bash,bash-completion/completions/gitops-lua)
	$(call print_to,completion zsh,zsh/site-functions/_gitops-lua)
	$(call print_to,completion fish,fish/vendor_completions.d/gitops-lua.fish)
	rm -rf $(SHARE)/gitops-lua/definitions
	install -d $(SHARE)/gitops-lua
	cp -R $(BUILD)/definitions docs recipes README.md $(SHARE)/gitops-lua
	cd $(SHARE)/gitops-lua && chmod -R go=rX definitions docs recipes README.md

# Tests

TEST_HELPERS := $(call objects,$(filter-out %_test.c,$(call files,t/core,*.c)))
C_TESTS := $(patsubst %.c,$(BUILD)/%,$(call files,t/core,*_test.c))
FUZZ_HELPERS := $(call objects,$(filter-out %_fuzz.c,$(call files,t/fuzz,*.c))) \
  $(filter-out %/tap.o,$(TEST_HELPERS))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(call files,t/fuzz,*_fuzz.c))
FAULT_OBJECTS := $(call objects,$(call files,t/faults,*.c))
FAULTY_CALLS := allocate_for_lua heap_new heap_bytes heap_array open write mkdir rename remove

# The fuzz targets are compiled too, so that a change to the core cannot leave them behind.
c-tests: $(C_TESTS) $(BUILD)/t/faults/gitops-lua $(FUZZERS:=.o) $(FUZZ_HELPERS)

fuzzers: $(FUZZERS)

$(BUILD)/t/core/%_test: $(BUILD)/t/core/%_test.o $(TEST_HELPERS) $(CORE_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBRARIES)

# The same objects as the product's, so that it needs no hooks.
$(BUILD)/t/faults/gitops-lua: $(FAULT_OBJECTS) $(LUA_OBJECTS) $(CORE_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $(FAULTY_CALLS:%=-Wl,--wrap=%) -o $@ $^ $(LUA_LIBRARIES)

$(BUILD)/t/fuzz/%_fuzz: $(BUILD)/t/fuzz/%_fuzz.o $(FUZZ_HELPERS) $(CORE_OBJECTS)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(CORE_LIBRARIES)

# clang-tidy

TIDY_FILES ?= $(call files,core lua t,*.c)

tidy: $(TIDY_FILES:%.c=$(BUILD)/%.tidy)

# The object stands for the file and its headers. The analyzer's own budget is five times slower.
$(BUILD)/%.tidy: $(BUILD)/%.o .clang-tidy
	clang-tidy --quiet $*.c -- $(LUA_FLAGS) -Xclang -analyzer-config -Xclang max-nodes=30000 >$@ 2>&1 \
	  || { cat $@; false; }

-include $(CORE_OBJECTS:.o=.d) $(LUA_OBJECTS:.o=.d) $(C_TESTS:=.d) $(TEST_HELPERS:.o=.d)
-include $(FUZZERS:=.d) $(FUZZ_HELPERS:.o=.d) $(FAULT_OBJECTS:.o=.d)
