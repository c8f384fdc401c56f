module "vpc" {
  source  = "terraform-google-modules/network/google"
  version = "~> 13.0"

  project_id   = var.project_id
  network_name = var.name
  subnets      = [{ subnet_name = var.name, subnet_ip = "10.0.0.0/20", subnet_region = var.region }]
}

module "nat_ip_addresses" {
  source  = "terraform-google-modules/address/google"
  version = "~> 4.1"

  project_id   = var.project_id
  region       = var.region
  address_type = "EXTERNAL"
  names        = ["${var.name}-nat"]
}

module "cloud_router" {
  source  = "terraform-google-modules/cloud-router/google"
  version = "~> 7.3"

  project = var.project_id
  region  = var.region
  name    = var.name
  network = module.vpc.network_name
  nats    = [{ name = var.name, nat_ips = module.nat_ip_addresses.self_links }]
}

output "network_id" {
  value = module.vpc.network_id
}
