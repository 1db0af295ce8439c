# frozen_string_literal: true

Redmine::Plugin.register :dejabug do
  name 'dejabug'
  description 'Warns of a duplicate issue while it is being typed, and fills in its category.'
  version '0.1.0'
  requires_redmine version_or_higher: '5.0'
end

# Naming the class loads it, which is what registers a hook.
DejabugHook
