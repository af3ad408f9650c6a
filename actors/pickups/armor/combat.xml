<Actor extends="pickups/pickup" classname="item_armor_combat item_armor1 item_armor2">
  <MeshRenderComponent Mesh="models/powerups/armor/armor_yel.md3"/>
  <Pickup title="Armour" icon="icons/iconr_yellow" wait="25s" sound="sound/misc/ar2_pkup.wav"/>
  <GivesArmor amount="50"/>
</Actor>
