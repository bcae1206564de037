/** Words, and the tokenizers that split them. */
package dev.tensormark.workload.dataset.text;
