variable "project_id" {
  type = string
}

variable "region" {
  type = string
}

variable "deployment_name" {
  type = string
}
