/** What the GitHub Action does: finds the base, and keeps one comment on a pull request. */
package dev.tensormark.cli.github;
