<!-- An ordinary weapon. A holder with no Inventory never runs out of ammo. -->
<Actor extends="base:weapons/machinegun">
  <TransformComponent Scale="1.5 1.5 1.5"/>
  <MeshRenderComponent Animator.type="0"/>
  <Weapon interval="150ms" loadout="false" kill_message="{victim} walked past {attacker}'s sentry"/>
  <Hitscan damage="5"/>
</Actor>
