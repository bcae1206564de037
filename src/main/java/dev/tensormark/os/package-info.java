/** Runs other programs. */
package dev.tensormark.os;
