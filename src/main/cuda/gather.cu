// Copies arrays of `length` floats each into one of `total` floats. After a change, run make-ptx.sh.
extern "C" __global__ void gather(const float* const* sources, float* stack, unsigned length, unsigned total) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < total; i += gridDim.x * blockDim.x) {
        stack[i] = sources[i / length][i % length];
    }
}
