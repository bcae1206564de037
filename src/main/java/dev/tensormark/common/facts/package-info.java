/** What a workload tells the planner and the reports: its checks before any fork, and what its fixtures found. */
package dev.tensormark.common.facts;
