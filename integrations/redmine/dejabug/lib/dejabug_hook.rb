# frozen_string_literal: true

# Adds the element to the form of a new issue, if its project has a bundle in public/dejabug.
class DejabugHook < Redmine::Hook::ViewListener
  # Redmine calls this again whenever it redraws the form, as for another tracker or project.
  def view_issues_form_details_bottom(context)
    issue = context[:issue]
    bundle = bundle_of(issue.project) if issue.new_record? && issue.project
    context[:hook_caller].render('dejabug/element', bundle: bundle) if bundle
  end

  private

  # The path of the project's own bundle, or else of its nearest parent's.
  def bundle_of(project)
    folders = project.self_and_ancestors.reverse.map { |each| "dejabug/#{each.identifier}" }
    folder = folders.find { |each| Rails.public_path.join(each, 'manifest.json').file? }
    "#{Redmine::Utils.relative_url_root}/#{folder}/" if folder
  end
end
