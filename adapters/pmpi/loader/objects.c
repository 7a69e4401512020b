#define _GNU_SOURCE
#include "objects.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

// dlopen must not be called while the list of objects is locked, so a search copies what it finds.
struct search {
  bool (*matches)(const struct dl_phdr_info *info, const struct object *object, const void *key);
  const void *key;
  struct object *found;
};

static int visit(struct dl_phdr_info *info, size_t size, void *data) {
  (void)size;
  const struct search *search = data;
  struct object *object = search->found;
  object->index++;
  object->start = UINTPTR_MAX, object->end = 0;
  for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
       part++) {
    if (part->p_type != PT_LOAD) continue;
    const uintptr_t start = info->dlpi_addr + part->p_vaddr;
    if (start < object->start) object->start = start;
    if (start + part->p_memsz > object->end) object->end = start + part->p_memsz;
  }
  if (!search->matches(info, object, search->key)) return 0;
  snprintf(object->path, sizeof object->path, "%s", info->dlpi_name);
  return 1;
}

static bool find(struct search search) {
  search.found->index = -1;
  return dl_iterate_phdr(visit, &search) != 0;
}

static bool has_address(const struct dl_phdr_info *info, const struct object *object,
                        const void *address) {
  (void)info;
  return object->start <= (uintptr_t)address && (uintptr_t)address < object->end;
}

bool object_at(const void *address, struct object *object) {
  return find((struct search){has_address, address, object});
}

static bool has_index(const struct dl_phdr_info *info, const struct object *object,
                      const void *index) {
  (void)info;
  return object->index == *(const int *)index;
}

bool object_number(int index, struct object *object) {
  return find((struct search){has_index, &index, object});
}

bool is_in_same_object(const void *one, const void *other) {
  struct object object;
  return object_at(one, &object) && has_address(NULL, &object, other);
}

static void *handle_of(const struct object *object) {
  return dlopen(*object->path ? object->path : NULL, RTLD_LAZY | RTLD_NOLOAD);
}

void keep_loaded(const struct object *object) { handle_of(object); }

void *symbol_within(const struct object *object, const char *name) {
  void *handle = handle_of(object);
  if (!handle) return NULL;
  void *symbol = dlsym(handle, name);
  dlclose(handle);
  return symbol;
}

void *symbol_near(const void *address, const char *name) {
  struct object object;
  return object_at(address, &object) ? symbol_within(&object, name) : NULL;
}

static const char *file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives its addresses as integers.
static bool was_loaded_before_and_needs(const struct dl_phdr_info *info,
                                        const struct object *object, const void *key) {
  const struct object *needed = key;
  const ElfW(Dyn) *tags = NULL;
  for (int i = 0; i < info->dlpi_phnum; i++)
    if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
      tags = (const ElfW(Dyn) *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);
  if (!tags || object->index >= needed->index) return false;
  uintptr_t strings = 0;
  for (const ElfW(Dyn) *tag = tags; tag->d_tag != DT_NULL; tag++)
    if (tag->d_tag == DT_STRTAB) strings = tag->d_un.d_ptr;
  if (!strings) return false;
  // Where the tags are read-only, the dynamic linker has not relocated them.
  if (strings < object->start) strings += info->dlpi_addr;
  for (const ElfW(Dyn) *tag = tags; tag->d_tag != DT_NULL; tag++)
    if (tag->d_tag == DT_NEEDED &&
        strcmp(file_name((const char *)strings + tag->d_un.d_val), file_name(needed->path)) == 0)
      return true;
  return false;
}
// NOLINTEND(performance-no-int-to-ptr)

void *symbol_in_local_scope(const struct object *object, const char *name) {
  struct object opened = *object, parent;
  while (find((struct search){was_loaded_before_and_needs, &opened, &parent})) opened = parent;
  return symbol_within(&opened, name);
}
