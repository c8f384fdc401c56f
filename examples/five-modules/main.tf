module "gke" {
  source  = "terraform-google-modules/kubernetes-engine/google//modules/private-cluster"
  version = "~> 36.2.0"

  project_id           = var.project_id
  name                 = "shop"
  region               = var.region
  network              = "shop"
  subnetwork           = "shop-nodes"
  ip_range_pods        = "pods"
  ip_range_services    = "services"
  enable_private_nodes = true
  service_account      = module.accounts.email
}

module "db" {
  source  = "GoogleCloudPlatform/sql-db/google//modules/postgresql"
  version = "~> 25.2.2"

  project_id       = var.project_id
  name             = "orders"
  region           = var.region
  database_version = "POSTGRES_16"
}

module "accounts" {
  source  = "terraform-google-modules/service-accounts/google"
  version = "~> 4.4.0"

  project_id = var.project_id
  names      = ["shop-nodes"]
}

module "nat" {
  source  = "terraform-google-modules/cloud-nat/google"
  version = "~> 5.3.0"

  project_id = var.project_id
  region     = var.region
  router     = "shop"
  nat_ips    = module.address.self_links
}

module "address" {
  source  = "terraform-google-modules/address/google"
  version = "~> 4.1.0" # the payment provider has this address on its allow-list

  project_id   = var.project_id
  region       = var.region
  address_type = "EXTERNAL"
  names        = ["shop-egress"]
}
