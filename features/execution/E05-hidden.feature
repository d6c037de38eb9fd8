@E05 @needs:isolation
Feature: E05 Work that a plain diff does not show

  Background:
    Given children can be isolated, and nothing is applied
    And an agent "first"

  @E05.c
  Scenario Outline: <what> is kept
    Given "first" will make these changes in isolation, and leave them <left>
      | changes   |
      | <changes> |
    And the user works on the default branch
    When the parent delegates to "first"
    Then the user's tree has no change of that child
    And every change of that child is kept

    Examples:
      | what                                    | changes                   | left        |
      | Work that a child has stashed           | an edit, a new file       | stashed     |
      | A repository that a child has started   | an edit, a new repository | uncommitted |

  @E05.c @needs:isolation-ignored
  Scenario: A file that Git ignores is kept, in a place that the parent is told
    Given "first" will add files, deep in new folders, that Git ignores
    When the parent delegates to "first"
    Then the parent is told a place that holds the work of that child
