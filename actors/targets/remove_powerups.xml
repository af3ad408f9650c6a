<Actor type="Target" classname="target_remove_powerups">
  <RemovePowerups/>
</Actor>
