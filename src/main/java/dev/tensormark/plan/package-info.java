/** Turns a profile and flags into cases, for every command that measures. */
package dev.tensormark.plan;
