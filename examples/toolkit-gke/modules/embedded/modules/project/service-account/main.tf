module "service_account" {
  source  = "terraform-google-modules/service-accounts/google"
  version = "~> 4.2"

  project_id = var.project_id
  names      = [var.name]
}

output "email" {
  value = module.service_account.email
}
