output "cluster" {
  value = module.gke.name
}

output "database" {
  value = module.db.instance_connection_name
}
