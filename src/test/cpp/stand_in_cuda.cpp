// A stand-in for libcuda.so.1, backed by host memory, so that tests can drive the real JCuda binding without a GPU.
// Work is queued and runs only when someone waits for it, so a missing wait shows as a wrong value or a complaint.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

// The real kernel source, run one CUDA thread at a time.
#define __global__
static struct { unsigned x; } blockIdx, blockDim, threadIdx, gridDim;
#include "../../main/cuda/gather.cu"

namespace {
enum { OK = 0, INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NO_DEVICE = 100, INVALID_CONTEXT = 201, UNKNOWN = 999 };
struct Block { size_t size; bool pinned; };
struct Event { long position = 0; std::chrono::steady_clock::time_point time; };

std::map<char*, Block> blocks;
std::deque<std::function<void()>> queue;
std::map<std::string, long> calls;
std::string complaints, failing;
long queued, done, handles, deviceBytes, deviceLimit = 1L << 40;
thread_local void* current;

void complain(const std::string& what) { complaints += what + "\n"; }

bool inside(const void* start, size_t size, bool pinned) {
    auto after = blocks.upper_bound((char*) start);
    if (after != blocks.begin()) {
        auto [base, block] = *--after;
        if (block.pinned == pinned && (char*) start + size <= base + block.size) return true;
    }
    complain("access outside a live block");
    return false;
}

int enqueue(std::function<void()> work) { queue.push_back(work); queued++; return OK; }
int runUntil(long position) { for (; done < position; done++) { queue.front()(); queue.pop_front(); } return OK; }

int allocate(void** pointer, size_t size, bool pinned) {
    if (size == 0) return INVALID_VALUE;
    if (!pinned && deviceBytes + (long) size > deviceLimit) return OUT_OF_MEMORY;
    *pointer = memset(malloc(size), 0xFF, size);
    blocks[(char*) *pointer] = {size, pinned};
    deviceBytes += pinned ? 0 : size;
    return OK;
}

int release(void* pointer, bool pinned) {
    if (!blocks.count((char*) pointer) || !inside(pointer, 1, pinned)) return INVALID_VALUE;
    deviceBytes -= pinned ? 0 : blocks[(char*) pointer].size;
    blocks.erase((char*) pointer);
    free(pointer);
    return OK;
}

int copy(char* to, const char* from, size_t size, bool toHost, bool fromHost) {
    if (!inside(to, size, toHost) || !inside(from, size, fromHost)) return INVALID_VALUE;
    std::vector<char> before(from, fromHost ? from + size : from);
    return enqueue([=] {
        if (!inside(to, size, toHost) || !inside(from, size, fromHost)) return;
        if (fromHost && memcmp(before.data(), from, size)) complain("a staging buffer changed under its transfer");
        memcpy(to, from, size);
    });
}

int create(void** handle) { *handle = new Event; handles++; return OK; }
int destroy(void* handle) { delete (Event*) handle; handles--; return OK; }
}

#define COUNTED calls[__func__]++; if (failing == __func__) return UNKNOWN;
#define IN_CONTEXT COUNTED if (!current) return INVALID_CONTEXT;

extern "C" {
long standInLive() { return blocks.size() + handles; }
long standInCalls(const char* name) { return calls[name]; }
const char* standInComplaints() { return complaints.c_str(); }
void standInLimit(long bytes) { deviceLimit = bytes; }
void standInFail(const char* name) { failing = name; }

int cuInit(unsigned) { return getenv("STAND_IN_NO_DEVICE") ? NO_DEVICE : OK; }
int cuDeviceGet(int* device, int) { COUNTED *device = 0; return OK; }
int cuDeviceGetName(char* name, int size, int) { snprintf(name, size, "stand-in for tests, not a GPU"); return OK; }
int cuDevicePrimaryCtxRetain(void** context, int) { COUNTED *context = &handles; handles++; return OK; }
int cuDevicePrimaryCtxRelease_v2(int) { handles--; return OK; }
int cuCtxSetCurrent(void* context) { current = context; return OK; }

int cuMemAlloc_v2(void** pointer, size_t size) { IN_CONTEXT return allocate(pointer, size, false); }
int cuMemAllocHost_v2(void** pointer, size_t size) { IN_CONTEXT return allocate(pointer, size, true); }
int cuMemFree_v2(void* pointer) { IN_CONTEXT return release(pointer, false); }
int cuMemFreeHost(void* pointer) { IN_CONTEXT return release(pointer, true); }
int cuMemcpyHtoDAsync_v2(char* to, char* from, size_t n, void*) { IN_CONTEXT return copy(to, from, n, false, true); }
int cuMemcpyDtoHAsync_v2(char* to, char* from, size_t n, void*) { IN_CONTEXT return copy(to, from, n, true, false); }
int cuMemcpyDtoDAsync_v2(char* to, char* from, size_t n, void*) { IN_CONTEXT return copy(to, from, n, false, false); }

int cuStreamCreate(void** stream, unsigned) { IN_CONTEXT return create(stream); }
int cuStreamSynchronize(void*) { IN_CONTEXT return runUntil(queued); }
int cuStreamDestroy_v2(void* stream) { IN_CONTEXT return destroy(stream); }

int cuEventCreate(void** event, unsigned) { IN_CONTEXT return create(event); }
int cuEventDestroy_v2(void* event) { IN_CONTEXT return destroy(event); }
int cuEventSynchronize(Event* event) { IN_CONTEXT return runUntil(event->position); }
int cuEventRecord(Event* event, void*) { IN_CONTEXT *event = {queued, std::chrono::steady_clock::now()}; return OK; }
int cuEventElapsedTime(float* millis, Event* start, Event* end) {
    *millis = std::chrono::duration<float, std::milli>(end->time - start->time).count();
    return OK;
}

int cuModuleLoadData(void** module, const char* ptx) {
    IN_CONTEXT return strstr(ptx, ".entry gather(") ? create(module) : INVALID_VALUE;
}
int cuModuleUnload(void* module) { IN_CONTEXT return destroy(module); }
int cuModuleGetFunction(void** function, void* module, const char* name) {
    IN_CONTEXT *function = module;
    return strcmp(name, "gather") ? INVALID_VALUE : OK;
}

int cuLaunchKernel(void*, unsigned grid, unsigned, unsigned, unsigned block, unsigned, unsigned, unsigned, void*,
                   void** arguments, void**) {
    IN_CONTEXT
    auto sources = *(const float***) arguments[0];
    auto stack = *(float**) arguments[1];
    auto length = *(unsigned*) arguments[2], total = *(unsigned*) arguments[3];
    return enqueue([=] {
        if (!inside(sources, total / length * sizeof(float*), false) || !inside(stack, total * 4L, false)) return;
        for (unsigned i = 0; i < total / length; i++) {
            if (!inside(sources[i], length * 4L, false)) return;
        }
        gridDim.x = grid;
        blockDim.x = block;
        for (blockIdx.x = 0; blockIdx.x < grid; blockIdx.x++) {
            for (threadIdx.x = 0; threadIdx.x < block; threadIdx.x++) gather(sources, stack, length, total);
        }
    });
}
}
