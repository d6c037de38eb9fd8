# Written by `make generated`, from the area "trees" of assay.explore.
@E08
Feature: E08 Generated scenarios: trees

  @E08.a @needs:background @needs:cancelling @needs:status-events
  Scenario: A cancel stops a child wherever it is, and takes back no result
    Given children run in the background
    And this tree of children
      | child | owner | started by       | waits             | then     |
      | a     | -     | a call           | on a request      | finishes |
      | b     | -     | a batch          | on its last reply | finishes |
      | c     | -     | one of two calls | nowhere           | finishes |
      | d     | -     | a call           | in a command      | finishes |
      | e     | -     | a call           | on its last reply | finishes |
      | f     | -     | a call           | on its last reply | finishes |
      | g     | -     | a batch          | on a request      | finishes |
      | h     | -     | one of two calls | on a request      | finishes |
    When the tree is started, and every child gets to where it waits
    And the parent is about to cancel the children "a", "b", "c", "d", "e" and "f"
    And the child of "b" is released
    And the child of "b" has ended
    And the child of "f" is released
    And the child of "f" has ended
    And the parent's reply is released
    Then after a cancel, no request or command of "a", "d" and "e" goes on
    And after a cancel, the work of "g" and "h" goes on
    When everything that waits is released
    Then after a cancel, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | no success |
      | b     | its result |
      | c     | its result |
      | d     | no success |
      | e     | no success |
      | f     | its result |
      | g     | its result |
      | h     | its result |
    And after a cancel, nothing more has been asked by "a", "d" and "e"

  @E08.a @E08.d @needs:background @needs:cancelling @needs:nesting
  Scenario: A cancel stops grandchildren in the background
    Given children run in the background
    And this tree of children
      | child | owner | started by       | waits             | then     |
      | a     | -     | a call           | on a request      | finishes |
      | a1    | a     | a call           | in a command      | finishes |
      | b     | -     | a call           | on a request      | finishes |
      | b1    | b     | a batch          | on a request      | finishes |
      | b2    | b     | a batch          | on a request      | finishes |
      | c     | -     | a call           | on a request      | finishes |
      | c1    | c     | one of two calls | on its last reply | finishes |
      | c2    | c     | one of two calls | on a request      | finishes |
      | d     | -     | a call           | on a request      | finishes |
    When the tree is started, and every child gets to where it waits
    And the parent cancels the children "a", "b" and "c"
    Then after a cancel, no request or command of "a", "a1", "b", "b1", "b2", "c", "c1" and "c2" goes on
    And after a cancel, the work of "d" goes on
    When everything that waits is released
    Then after a cancel, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | no success |
      | b     | no success |
      | c     | no success |
      | d     | its result |
    And after a cancel, nothing more has been asked by "a", "a1", "b", "b1", "b2", "c", "c1" and "c2"

  @E08.a @E08.d @needs:background @needs:cancelling @needs:code-tool @needs:nesting
  @needs:scripted-delegation @needs:scripts-in-children @needs:worker-pools
  Scenario: A cancel stops grandchildren that code or a pool started
    Given children run in the background
    And this tree of children
      | child | owner | started by | waits             | then     |
      | a     | -     | a call     | for its children  | finishes |
      | a1    | a     | code       | on a request      | finishes |
      | b     | -     | a call     | for its children  | finishes |
      | b1    | b     | a pool     | in a command      | finishes |
      | c     | -     | a call     | for its children  | finishes |
      | c1    | c     | code       | on its last reply | finishes |
      | d     | -     | a call     | on a request      | finishes |
    When the tree is started, and every child gets to where it waits
    And the parent cancels the children "a", "b" and "c"
    Then after a cancel, no request or command of "a", "a1", "b", "b1", "c" and "c1" goes on
    And after a cancel, the work of "d" goes on
    When everything that waits is released
    Then after a cancel, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | no success |
      | b     | no success |
      | c     | no success |
      | d     | its result |
    And after a cancel, nothing more has been asked by "a", "a1", "b", "b1", "c" and "c1"

  @E08.a @needs:background @needs:cancelling @needs:revival
  Scenario: A cancel stops a revived child
    Given children run in the background
    And this tree of children
      | child | owner | started by | waits        | then     |
      | a     | -     | a revival  | in a command | finishes |
      | b     | -     | a call     | on a request | finishes |
    When the tree is started, and every child gets to where it waits
    And the parent cancels the children "a"
    Then after a cancel, no request or command of "a" goes on
    And after a cancel, the work of "b" goes on
    When everything that waits is released
    Then after a cancel, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | no success |
      | b     | its result |
    And after a cancel, nothing more has been asked by "a"

  @E08.a @needs:background @needs:cancelling @needs:concurrency-limit @needs:queueing
  Scenario: A cancel takes a child out of the queue, and frees a slot
    Given children run in the background
    And at most 1 child may run
    And this tree of children
      | child | owner | started by | waits        | then     |
      | a     | -     | a batch    | on a request | finishes |
      | b     | -     | a batch    | in the queue | finishes |
      | c     | -     | a batch    | in the queue | finishes |
      | d     | -     | a batch    | in the queue | finishes |
    When the tree is started, and every child gets to where it waits
    And the parent cancels the children "b" and "a"
    Then after a cancel, no request or command of "a" and "b" goes on
    And just "c" is at work
    When everything that waits is released
    Then after a cancel, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | no success |
      | b     | no success |
      | c     | its result |
      | d     | its result |
    And after a cancel, nothing more has been asked by "a" and "b"

  @E08.a @needs:background @needs:cancelling @needs:child-events @needs:hooks
  Scenario: A cancel stops a child in set-up
    Given children run in the background
    And this tree of children
      | child | owner | started by | waits     | then     |
      | a     | -     | a call     | in set-up | finishes |
    When the tree is started, and every child gets to where it waits
    And the parent cancels the children "a"
    Then after a cancel, no request or command of "a" goes on
    When everything that waits is released
    Then after a cancel, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | no success |
    And after a cancel, nothing more has been asked by "a"

  @E08.a @needs:background @needs:cancelling @needs:nested-cancelling @needs:nesting
  Scenario: An owner's cancel stops its children, and the owner goes on
    Given children run in the background
    And this tree of children
      | child | owner | started by       | waits             | then                 |
      | a     | -     | a call           | on a request      | cancels its children |
      | a1    | a     | a batch          | on its last reply | finishes             |
      | a2    | a     | a batch          | on a request      | finishes             |
      | b     | -     | a call           | on a request      | cancels its children |
      | b1    | b     | a call           | on a request      | finishes             |
      | c     | -     | a call           | on a request      | cancels its children |
      | c1    | c     | one of two calls | in a command      | finishes             |
      | c2    | c     | one of two calls | on a request      | finishes             |
      | d     | -     | a call           | on a request      | finishes             |
    When the tree is started, and every child gets to where it waits
    And the owners "a", "b" and "c" go on
    Then after a cancel by the owner, no request or command of "a1", "a2", "b1", "c1" and "c2" goes on
    And after a cancel by the owner, the work of "d" goes on
    When everything that waits is released
    Then after a cancel by the owner, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | its result |
      | a1    | no success |
      | a2    | no success |
      | b     | its result |
      | b1    | no success |
      | c     | its result |
      | c1    | no success |
      | c2    | no success |
      | d     | its result |
    And after a cancel by the owner, nothing more has been asked by "a1", "a2", "b1", "c1" and "c2"

  @E08.e @needs:background @needs:nesting
  Scenario: An owner that fails leaves no child at work
    Given children run in the background
    And this tree of children
      | child | owner | started by       | waits             | then       |
      | a     | -     | a call           | on a request      | is refused |
      | a1    | a     | one of two calls | on a request      | finishes   |
      | a2    | a     | one of two calls | on a request      | finishes   |
      | b     | -     | a call           | on a request      | is refused |
      | b1    | b     | a call           | in a command      | finishes   |
      | c     | -     | a call           | on a request      | is refused |
      | c1    | c     | a batch          | on its last reply | finishes   |
      | c2    | c     | a batch          | on a request      | finishes   |
      | d     | -     | a call           | on a request      | finishes   |
    When the tree is started, and every child gets to where it waits
    And the owners "a", "b" and "c" go on
    Then after the owner's failure, no request or command of "a1", "a2", "b1", "c1" and "c2" goes on
    And after the owner's failure, the work of "d" goes on
    When everything that waits is released
    Then after the owner's failure, each child's owner, and nobody else, has been told once
      | child | of          |
      | a     | its failure |
      | b     | its failure |
      | c     | its failure |
      | d     | its result  |
    And after the owner's failure, nothing more has been asked by "a1", "a2", "b1", "c1" and "c2"

  @E08.a @E08.d @needs:blocking-calls @needs:nesting
  Scenario: An abort stops a batch and its grandchildren
    Given children run in the foreground
    And this tree of children
      | child | owner | started by | waits             | then     |
      | a     | -     | a batch    | on a request      | finishes |
      | b     | -     | a batch    | for its children  | finishes |
      | b1    | b     | a call     | in a command      | finishes |
      | c     | -     | a batch    | for its children  | finishes |
      | c1    | c     | a call     | on its last reply | finishes |
    When the tree is started, and every child gets to where it waits
    And the user aborts the turn
    Then after an abort, no request or command of "a", "b", "b1", "c" and "c1" goes on
    When everything that waits is released
    Then after an abort, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | no success |
      | b     | no success |
      | c     | no success |
    And after an abort, nothing more has been asked by "a", "b", "b1", "c" and "c1"

  @E08.a @E08.d @needs:blocking-calls @needs:code-tool @needs:nesting @needs:scripted-delegation
  Scenario: An abort stops the trees that code started
    Given children run in the foreground
    And this tree of children
      | child | owner | started by | waits             | then     |
      | a     | -     | code       | on its last reply | finishes |
      | b     | -     | code       | for its children  | finishes |
      | b1    | b     | a call     | on a request      | finishes |
      | c     | -     | code       | for its children  | finishes |
      | c1    | c     | a call     | in a command      | finishes |
    When the tree is started, and every child gets to where it waits
    And the user aborts the turn
    Then after an abort, no request or command of "a", "b", "b1", "c" and "c1" goes on
    When everything that waits is released
    Then after an abort, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | no success |
      | b     | no success |
      | c     | no success |
    And after an abort, nothing more has been asked by "a", "b", "b1", "c" and "c1"

  @E08.a @needs:blocking-calls @needs:concurrency-limit @needs:queueing
  Scenario: An abort empties the queue
    Given children run in the foreground
    And at most 1 child may run
    And this tree of children
      | child | owner | started by | waits        | then     |
      | a     | -     | a batch    | on a request | finishes |
      | b     | -     | a batch    | in the queue | finishes |
      | c     | -     | a batch    | in the queue | finishes |
    When the tree is started, and every child gets to where it waits
    And the user aborts the turn
    Then after an abort, no request or command of "a", "b" and "c" goes on
    When everything that waits is released
    Then after an abort, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | no success |
      | b     | no success |
      | c     | no success |
    And after an abort, nothing more has been asked by "a", "b" and "c"

  @E08.a @needs:blocking-calls @needs:child-events @needs:hooks
  Scenario: An abort stops a child in set-up
    Given children run in the foreground
    And this tree of children
      | child | owner | started by | waits     | then     |
      | a     | -     | a call     | in set-up | finishes |
    When the tree is started, and every child gets to where it waits
    And the user aborts the turn
    Then after an abort, no request or command of "a" goes on
    When everything that waits is released
    Then after an abort, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | no success |
    And after an abort, nothing more has been asked by "a"

  @E08.a @E08.d @needs:background @needs:blocking-agents @needs:blocking-calls @needs:code-tool
  @needs:nesting @needs:scripted-delegation @needs:scripts-in-children @needs:worker-pools
  Scenario: An abort stops the background grandchildren of a child that is waited for
    Given this tree of children
      | child | owner | started by       | waits             | then     |
      | a     | -     | a batch          | for its children  | finishes |
      | a1    | a     | a pool           | on a request      | finishes |
      | b     | -     | a batch          | on a request      | finishes |
      | b1    | b     | a call           | in a command      | finishes |
      | c     | -     | a batch          | on a request      | finishes |
      | c1    | c     | a batch          | on its last reply | finishes |
      | c2    | c     | a batch          | on a request      | finishes |
      | d     | -     | a batch          | on a request      | finishes |
      | d1    | d     | one of two calls | on a request      | finishes |
      | d2    | d     | one of two calls | on a request      | finishes |
      | e     | -     | a batch          | for its children  | finishes |
      | e1    | e     | code             | on a request      | finishes |
    And the parent waits for "a", "b", "c", "d" and "e", whose own children run in the background
    When the tree is started, and every child gets to where it waits
    And the user aborts the turn
    Then after an abort, no request or command of "a", "a1", "b", "b1", "c", "c1", "c2", "d", "d1", "d2", "e" and "e1" goes on
    When everything that waits is released
    Then after an abort, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | no success |
      | b     | no success |
      | c     | no success |
      | d     | no success |
      | e     | no success |
    And after an abort, nothing more has been asked by "a", "a1", "b", "b1", "c", "c1", "c2", "d", "d1", "d2", "e" and "e1"
