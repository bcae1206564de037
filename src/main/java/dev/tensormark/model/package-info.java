/** Tools that tell what a model file takes, and what keeps it from its speed. */
package dev.tensormark.model;
