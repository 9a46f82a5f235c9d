#pragma once

/// Launches a kernel that faults. Every later CUDA call of this process fails.
void wreck_the_context();
