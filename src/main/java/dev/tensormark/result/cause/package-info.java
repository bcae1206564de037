/** What a profile says about a verdict. */
package dev.tensormark.result.cause;
