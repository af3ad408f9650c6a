<Actor extends="pickups/pickup" classname="item_armor_shard">
  <MeshRenderComponent Mesh="models/powerups/armor/shard.md3"/>
  <Pickup title="Armour shard" icon="icons/iconr_shard" wait="25s" sound="sound/misc/ar1_pkup.wav"/>
  <GivesArmor amount="5"/>
</Actor>
