<Actor extends="weapons/weapon" classname="weapon_machinegun">
  <MeshRenderComponent Mesh="models/weapons2/machinegun/machinegun.md3"/>
  <Pickup title="Machinegun" icon="icons/iconw_machinegun"/>
  <Weapon slot="2" interval="100ms" ammo="bullets" ammo_given="40" loadout="true" loadout_ammo="100" droppable="false"
    sounds="sound/weapons/machinegun/machgf1b.wav, sound/weapons/machinegun/machgf2b.wav"
    flash="effects/machinegun_flash" kill_message="{attacker} riddled {victim}"/>
  <Hitscan damage="7" spread="200" impact="effects/bullet_impact" debris="true"/>
</Actor>
