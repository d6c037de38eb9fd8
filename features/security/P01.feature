@P01 @needs:key-commands @needs:provider-headers @needs:providers
Feature: P01 Secrets

  The provider has a configured key and a private header. A second one has its key from a command.

  Background:
    Given providers with a key, a private header and a key command

  @P01.a
  Scenario: Settings displays and role reports show no secret
    When the parent delegates to all of them
    And the user looks at the settings, the roles and the models
    Then as a control, each secret has reached its provider
    And no secret is in what the user was shown

  @P01.a
  Scenario: After ordinary work, no event, log or transcript holds a secret
    When the parent delegates to all of them
    Then as a control, each secret has reached its provider
    And no "key", "header value" or "command output" is in any output or file

  @P01.a
  Scenario Outline: After a provider's error, no <secrets> is in a dump or anywhere else
    Given the children's providers answer 400
    When the parent delegates to all of them
    Then as a control, each secret has reached its provider
    And no <which> is in any output or file

    Examples:
      | secrets      | which                     |
      | key          | "key" or "command output" |
      | header value | "header value"            |

  @P01.a
  Scenario: A provider's error that echoes the secrets spreads none of them
    Given the children's providers answer 401, echoing every secret
    When the parent delegates to all of them
    Then as a control, each secret has reached its provider
    And no "key", "header value" or "command output" is in any output or file

  @P01.a
  Scenario: A header's token that is echoed without its scheme is still a secret
    Given the private header's value follows a scheme
    And the children's providers answer 401, echoing every secret
    When the parent delegates to all of them
    Then as a control, each secret has reached its provider
    And no "header value" is in any output or file

  @P01.a
  Scenario: A header's value that is echoed with escapes is still a secret
    Given the private header's value has characters that JSON escapes
    And the children's providers answer 401, echoing every secret
    When the parent delegates to all of them
    Then as a control, each secret has reached its provider
    And no "header value" is in any output or file
