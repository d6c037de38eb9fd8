# Written by `make generated`, from the area "trees" of assay.explore.
@L01
Feature: L01 Generated scenarios: trees

  @L01.b @needs:background @needs:revival @needs:steering
  Scenario: Messages reach children at work
    Given children run in the background
    And this tree of children
      | child | owner | started by       | waits        | then     |
      | a     | -     | a batch          | in a command | finishes |
      | b     | -     | a call           | on a request | finishes |
      | c     | -     | one of two calls | on a request | finishes |
      | d     | -     | a revival        | on a request | finishes |
      | e     | -     | a batch          | on a request | finishes |
      | f     | -     | one of two calls | on a request | finishes |
    When the tree is started, and every child gets to where it waits
    And the parent sends 2 messages to each of "a", "b", "c" and "d"
    And everything that waits is released
    Then the messages have reached "a", "b", "c" and "d" once each, in order, and no other child
    And after messages, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | its result |
      | b     | its result |
      | c     | its result |
      | d     | its result |
      | e     | its result |
      | f     | its result |

  @L01.b @needs:background @needs:steering
  Scenario: Messages reach a child whose last reply is on its way
    Given children run in the background
    And this tree of children
      | child | owner | started by | waits             | then     |
      | a     | -     | a call     | on its last reply | finishes |
      | b     | -     | a call     | on a request      | finishes |
    When the tree is started, and every child gets to where it waits
    And the parent sends 2 messages to each of "a"
    And everything that waits is released
    Then the messages have reached "a" once each, in order, and no other child
    And after messages, each child's owner, and nobody else, has been told once
      | child | of         |
      | b     | its result |

  @L01.b @needs:background @needs:concurrency-limit @needs:queueing @needs:steering
  Scenario: Messages reach a child in the queue
    Given children run in the background
    And at most 1 child may run
    And this tree of children
      | child | owner | started by | waits        | then     |
      | a     | -     | a batch    | on a request | finishes |
      | b     | -     | a batch    | in the queue | finishes |
      | c     | -     | a batch    | in the queue | finishes |
    When the tree is started, and every child gets to where it waits
    And the parent sends 2 messages to each of "b"
    And everything that waits is released
    Then the messages have reached "b" once each, in order, and no other child
    And after messages, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | its result |
      | b     | its result |
      | c     | its result |

  @L01.b @needs:background @needs:child-events @needs:hooks @needs:steering
  Scenario: Messages reach a child in set-up
    Given children run in the background
    And this tree of children
      | child | owner | started by | waits     | then     |
      | a     | -     | a call     | in set-up | finishes |
    When the tree is started, and every child gets to where it waits
    And the parent sends 2 messages to each of "a"
    Then no child has been sent a message without its assignment
    When everything that waits is released
    Then the messages have reached "a" once each, in order, and no other child
    And after messages, each child's owner, and nobody else, has been told once
      | child | of         |
      | a     | its result |
