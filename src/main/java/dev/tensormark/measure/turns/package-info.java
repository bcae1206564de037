/** Forks of two or more sides that warm up and take turns. It returns scores, and knows no verdict. */
package dev.tensormark.measure.turns;
